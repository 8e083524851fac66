fn main() -> std::process::ExitCode {
    levelmill::Mill::new().game::<klotski::Klotski>().run()
}
