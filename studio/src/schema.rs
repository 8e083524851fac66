//! The JSON Schemas of the spec and the campaign file, made from the types that read them.

use levelmill_campaign::{Campaign, FORMAT};
use levelmill_registry::Registry;
use levelmill_spec::{ChapterKeys, TopKeys};
use schemars::{JsonSchema, Schema, SchemaGenerator};
use serde_json::{Map, Value, json};

const DIALECT: &str = "https://json-schema.org/draft/2020-12/schema";

/// The schema of a spec, which editors can hold its TOML to.
pub fn spec(registry: Registry) -> String {
    let mut generator = SchemaGenerator::default();
    let mut top = properties(TopKeys::json_schema(&mut generator));
    let mut common = properties(ChapterKeys::json_schema(&mut generator));
    let names: Vec<_> = registry.all().map(|family| family.about().name).collect();
    common["family"]["enum"] = json!(names);
    let mut own_keys = Map::new();
    let mut of_family = Vec::new();
    for family in registry.all() {
        let name = family.about().name;
        let [settings, ..] = family.schemas(&mut generator);
        let settings = properties(settings);
        for key in settings.keys() {
            let choices = own_keys.entry(key).or_insert_with(|| json!({"anyOf": []}));
            let choice = json!({"$ref": format!("#/$defs/{name}.keys/properties/{key}")});
            choices["anyOf"].as_array_mut().into_iter().for_each(|list| list.push(choice.clone()));
        }
        let allowed = common.keys().map(|key| (key.clone(), true.into()));
        let keys = closed(allowed.chain(settings).collect());
        generator.definitions_mut().insert(format!("{name}.keys"), keys);
        of_family.push(when_family(name, reference(&format!("{name}.keys"))));
    }
    // A table that names no family may get one from the defaults, so it may have any family's keys.
    let mut chapter = closed(common.into_iter().chain(own_keys).collect());
    chapter["allOf"] = of_family.into();
    let mut defaults = chapter.clone();
    defaults.as_object_mut().and_then(|defaults| defaults.shift_remove("allOf"));
    defaults["description"] =
        "Keys for every chapter that has such a key and leaves it out.".into();
    top.insert("defaults".into(), defaults);
    top.insert("chapter".into(), json!({"type": "array", "minItems": 1, "items": chapter}));
    let mut root = closed(top);
    root["required"] = json!(["chapter"]);
    let mut document = document("levelmill spec", root, generator);
    drop_nulls(&mut document);
    format!("{document:#}\n")
}

/// The schema of `campaign.json`.
pub fn campaign(registry: Registry) -> String {
    let mut generator = SchemaGenerator::default();
    let mut root = Campaign::json_schema(&mut generator).to_value();
    root["properties"]["format"]["const"] = FORMAT.into();
    let mut of_family = Vec::new();
    for family in registry.all() {
        let name = family.about().name;
        let [_, puzzle, solution] = family.schemas(&mut generator);
        let mut puzzle = puzzle.to_value();
        puzzle["properties"]["family"] = json!({"const": name});
        let [puzzle, solution] =
            [("puzzle", puzzle), ("solution", solution.to_value())].map(|(part, schema)| {
                generator.definitions_mut().insert(format!("{name}.{part}"), schema);
                reference(&format!("{name}.{part}"))
            });
        of_family.push(json!({
            "if": {"properties": {"puzzle": {"properties": {"family": {"const": name}}}}},
            "then": {"properties": {"puzzle": puzzle, "solution": solution}},
        }));
    }
    let names: Vec<_> = registry.all().map(|family| family.about().name).collect();
    let level = &mut generator.definitions_mut()["Level"];
    level["properties"]["puzzle"] = json!({"type": "object", "properties": {"family": {"enum": names}}, "required": ["family"]});
    level["allOf"] = of_family.into();
    format!("{:#}\n", document("levelmill campaign", root, generator))
}

fn document(title: &str, root: Value, mut generator: SchemaGenerator) -> Value {
    let mut document = json!({"$schema": DIALECT, "title": title});
    for (key, value) in root.as_object().into_iter().flatten() {
        document[key] = value.clone();
    }
    document["$defs"] = generator.take_definitions(true).into();
    document
}

fn properties(schema: Schema) -> Map<String, Value> {
    schema.get("properties").and_then(Value::as_object).cloned().unwrap_or_default()
}

fn closed(properties: Map<String, Value>) -> Value {
    json!({"type": "object", "properties": properties, "additionalProperties": false})
}

fn reference(name: &str) -> Value {
    json!({"$ref": format!("#/$defs/{name}")})
}

fn when_family(name: &str, then: Value) -> Value {
    json!({"if": {"properties": {"family": {"const": name}}, "required": ["family"]}, "then": then})
}

/// TOML has no null: a key that is optional is just left out.
fn drop_nulls(schema: &mut Value) {
    match schema {
        Value::Object(keys) => {
            keys.retain(|key, value| !(key == "default" && value.is_null()));
            keys.values_mut().for_each(drop_nulls);
        }
        Value::Array(items) => {
            items.retain(|item| *item != "null" && *item != json!({"type": "null"}));
            items.iter_mut().for_each(drop_nulls);
        }
        _ => {}
    }
}
