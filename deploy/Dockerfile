# From the source, at the repository's root:
#   docker build -f deploy/Dockerfile -t levelmill .
# From a Linux binary named levelmill, in a folder with the licences:
#   docker build -f deploy/Dockerfile -t levelmill --target prebuilt FOLDER

ARG BUILD_IMAGE=rust:1-bookworm
# It needs glibc, libgcc and, for rediss://, root certificates. It needs no shell.
ARG RUNTIME_IMAGE=gcr.io/distroless/cc-debian12:nonroot

FROM ${RUNTIME_IMAGE} AS prebuilt
# The brackets let the binary be absent.
COPY LICENSE-* levelmil[l] /opt/levelmill/
ENV PATH=/opt/levelmill:/usr/bin:/bin
USER 65532:65532
WORKDIR /home/nonroot
EXPOSE 7420 7421
ENTRYPOINT ["levelmill"]

FROM ${BUILD_IMAGE} AS build
WORKDIR /source
COPY . .
RUN cargo build --profile cluster --locked -p levelmill

FROM prebuilt
COPY --from=build /source/target/cluster/levelmill /opt/levelmill/
