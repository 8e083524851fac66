# A generated secret's name ends in a hash, which must reach this field too.
nameReference:
  - kind: Secret
    fieldSpecs:
      - { kind: TriggerAuthentication, path: spec/secretTargetRef/name }
