#[test]
fn it_keeps_the_contract() {
    levelmill::assert_contract::<klotski::Klotski>();
}

#[test]
fn the_classic_layout_takes_81_moves() {
    let mut solve = std::process::Command::new(env!("CARGO_BIN_EXE_klotski"));
    let answer =
        String::from_utf8(solve.args(["solve", "classic.json"]).output().unwrap().stdout).unwrap();
    assert!(answer.contains("solved in 81 moves"), "{answer}");
}
