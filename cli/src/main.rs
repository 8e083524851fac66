//! The `levelmill` binary: the built-in families and no other.

fn main() -> std::process::ExitCode {
    levelmill::Mill::new().run()
}
