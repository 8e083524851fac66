use std::{fs, path::Path};

use crate::project::Project;

#[test]
fn the_published_schemas_are_current() {
    for name in ["spec", "campaign"] {
        let file = format!("schemas/{name}.schema.json");
        let published =
            fs::read_to_string(Path::new(env!("CARGO_MANIFEST_DIR")).join("..").join(&file));
        let current = Project::new().run(&format!("schema {name}")).exits(0).stdout;
        assert!(
            published.is_ok_and(|published| published.lines().eq(current.lines())),
            "{file} is out of date; run `cargo run -- schema {name} > {file}`"
        );
    }
}
