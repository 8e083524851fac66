//! Compiles the protocol with protox, so that nobody needs `protoc`.

use std::{env, error::Error, fs, path::PathBuf};

use prost::Message;

fn main() -> Result<(), Box<dyn Error>> {
    println!("cargo::rerun-if-changed=levelmill.proto");
    let descriptors = protox::compile(["levelmill.proto"], ["."])?;
    let out = PathBuf::from(env::var("OUT_DIR")?);
    fs::write(out.join("descriptors.bin"), descriptors.encode_to_vec())?;
    let mut builder = tonic_prost_build::configure().build_transport(false);
    for shown in ["StatusReply", "JobStatus", "ChapterStatus", "TurnedAway", "WorkerStatus"] {
        builder = builder.type_attribute(shown, "#[derive(serde::Serialize, serde::Deserialize)]");
    }
    Ok(builder.compile_fds(descriptors)?)
}
