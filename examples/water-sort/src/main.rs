fn main() -> std::process::ExitCode {
    levelmill::Mill::new().game::<water_sort::WaterSort>().run()
}
