#[test]
fn it_keeps_the_contract() {
    levelmill::assert_contract::<water_sort::WaterSort>();
}
