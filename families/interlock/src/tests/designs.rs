//! BurrTools problems, and designs that are larger than a level.

use levelmill_family::{Formats, Reading};
use levelmill_kit::verdict::Verdict;
use levelmill_testkit::property;

use super::*;
use crate::design::{Design, Disassembler};

/// Each shape is its size and its voxels, and the last is the result.
fn problem(shapes: &[([usize; 3], &str)], counts: &[&str], more: &str) -> Vec<Reading<Puzzle>> {
    let shape = |([x, y, z], voxels): &([usize; 3], &str)| {
        format!("<voxel x='{x}' y='{y}' z='{z}' type='0'>{voxels}</voxel>")
    };
    let piece = |(id, count)| format!("<shape id='{id}' {count}/>");
    Interlock::read(&format!(
        "<puzzle version='2'><gridType type='0'/><shapes>{}</shapes><problems><problem>\
         <shapes>{}</shapes><result id='{}'/>{more}</problem></problems></puzzle>",
        String::from_iter(shapes.iter().map(shape)),
        String::from_iter(counts.iter().enumerate().map(piece)),
        shapes.len() - 1,
    ))
}

fn depth(reading: &Reading<Puzzle>) -> Verdict<u32> {
    (reading.solver.as_ref().unwrap().solve)(100_000).verdict.map(|solved| solved.depth)
}

#[test]
fn the_solver_of_designs_gives_the_cores_witness() {
    property(150, |rng| {
        let puzzle = variation(rng);
        let (core, design) =
            (solver::solve(&puzzle, &SolveOptions::within(20_000)), Design::of(&puzzle));
        if core.verdict != Verdict::Unknown {
            assert_eq!(Disassembler::new(&design).solve(100_000), core.verdict);
        }
        if let Verdict::Solved(witness) = core.verdict {
            assert!(design.comes_apart_by(&witness));
            assert!(!design.comes_apart_by(&witness[..witness.len() - 1]));
        }
    });
}

#[test]
fn a_design_at_twice_the_scale_has_the_same_level() {
    let twice = |row: &String| String::from_iter(row.chars().flat_map(|it| [it, it])) + "\n";
    let layer =
        |rows: &Vec<String>| String::from_iter(rows.iter().map(|row| twice(row).repeat(2))) + "\n";
    let text = String::from_iter(layers(FIVE_PIECES).iter().map(|rows| layer(rows).repeat(2)));
    let reading = Interlock::read(&text).remove(0);
    assert!(reading.puzzle.as_ref().unwrap_err().contains("cannot be a level"));
    assert_eq!(depth(&reading), Verdict::Solved(18));
}

#[test]
fn eighteen_sticks_of_sixteen_voxels_come_apart() {
    let shapes = [([16, 1, 1], &*"#".repeat(16)), ([16, 6, 3], &*"#".repeat(16 * 18))];
    let read = problem(&shapes, &["count='18'"], "");
    assert_eq!(Vec::from_iter(read.iter().map(depth)), [Verdict::Solved(1)]);
}

#[test]
fn ranges_of_counts_give_every_mix() {
    // A row of four from ones and twos: 1111, 112, 121 and 22. 211 is a mirror image.
    let shapes = [([1, 1, 1], "#"), ([2, 1, 1], "##"), ([4, 1, 1], "####")];
    let sizes = |counts: [&str; 2]| {
        let read = problem(&shapes, &counts, "").into_iter();
        let mut sizes = Vec::from_iter(read.map(|it| it.puzzle.unwrap().pieces().len()));
        sizes.sort_unstable();
        sizes
    };
    assert_eq!(sizes(["min='0' max='4'", "min='0' max='2'"]), [2, 3, 3, 4]);
    assert_eq!(sizes(["min='0' max='4'", "min='1' max='1'"]), [3, 3]);
}

#[test]
fn colours_limit_where_a_piece_may_lie() {
    let count = |pairs: &str| {
        let shapes =
            [([1, 1, 1], "#1"), ([1, 1, 1], "#"), ([2, 1, 1], "##"), ([4, 1, 1], "#1#2#2#2")];
        problem(&shapes, &["count='1'"; 3], &format!("<bitmap>{pairs}</bitmap>")).len()
    };
    // With the first piece on the first voxel, the other two lie in either order.
    assert_eq!(count("<pair piece='0' result='0'/>"), 2);
    assert_eq!(count("<pair piece='0' result='0'/><pair piece='0' result='1'/>"), 3);
}

#[test]
fn pieces_of_one_group_may_stay_together() {
    let cage = format!("{}_{}", "#".repeat(13), "#".repeat(13));
    let shapes = [
        ([3, 3, 3], &*cage),
        ([1, 1, 1], "#"),
        ([2, 1, 1], "##"),
        ([3, 3, 4], &*format!("{}##_______", "#".repeat(27))),
    ];
    let grouped = "count='1' group='1'";
    assert_eq!(
        depth(&problem(&shapes, &[grouped, grouped, "count='1'"], "")[0]),
        Verdict::Solved(1)
    );
    let caged = problem(&shapes, &["count='1'"; 3], "").remove(0).puzzle.unwrap();
    assert_eq!(solver::solve(&caged, &SolveOptions::within(100)).verdict, Verdict::Unsolvable);
}
