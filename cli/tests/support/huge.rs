//! Puzzles whose searches would take minutes and gigabytes. Hexpack has none: its searches keep a
//! handful of states a turn.

use levelmill_family::SolveOptions;
use levelmill_kit::limits::STATES;
use levelmill_registry::{AnyPuzzle, Registry, collection};

pub type Search = Box<dyn Fn() + Sync>;

/// Its levels have maps of more than 50 million states.
pub const GATES_SPEC: &str = r#"
[[chapter]]
family = "gates"
levels = 4
depth = [30, 40]
size = [8, 8]
bricks = 12
walls = [0, 4]
shapes = ["1x1"]
max_states = 50000000
"#;

/// A wall shuts the lid in, and the other panels have a billion arrangements.
const PANELS: &str = "
BB.CC...
DD.EE...
FF..GG..
AA.....x
HH..II..
JJ..KK..
LL..MM..
NN..OO..
";

const SOKOBAN: &str = "
############
#..      ..#
#.        .#
#          #
#   $ $    #
#    $ $   #
#   $ $    #
#    $ $   #
#          #
#.        .#
#    @     #
############
";

/// Twelve bricks that can each glide straight out, or anywhere else.
pub const EASY_GATES: &str = "
+ a a a a - - - - +
| A . . . . . . . |
| . B . . . . . . |
| . . C . . . # . |
| E . . D . . . . |
| . F . . . # . . |
| . . G . . . . . |
| I . . H . . . # |
| . J K L . . . . |
+ - - - - - - - - +
A B C D E F G H I J K L a: red
";

/// Four loose voxels in a closed box.
fn interlock() -> String {
    let voxel = |at: [usize; 3]| match at {
        _ if at.contains(&0) || at.contains(&6) => '1',
        [x, y, z] if x == y && y == z && x < 5 => char::from(b'1' + x as u8),
        _ => '.',
    };
    let row = |y, z| String::from_iter((0..7).map(|x| voxel([x, y, z]))) + "\n";
    (0..7).map(|z| String::from_iter((0..7).map(|y| row(y, z))) + "\n").collect()
}

/// Every kind of search that has a huge puzzle, with its name.
pub fn searches(registry: Registry) -> Vec<(String, Search)> {
    // One more brick, which can never leave, so that every state is searched.
    let stuck_gates = EASY_GATES
        .replace("| . F . . . # . . |", "| . F . . . # . M |")
        .replace("| I . . H . . . # |", "| I . . H . . . # b")
        + "M b: blue\n";
    let mut searches = Vec::new();
    for (family, text, kinds) in [
        ("panels", PANELS, &["check", "proof", "solve", "key"][..]),
        ("sokoban", SOKOBAN, &["check", "proof", "map"]),
        ("gates", &stuck_gates, &["check", "proof"]),
        ("gates", EASY_GATES, &["count", "map"]),
        ("interlock", &interlock(), &["check", "proof"]),
    ] {
        let family = registry.get(family).unwrap();
        let mut readings = Vec::new();
        collection::read_each(text.as_bytes(), Some(family), registry, |it| readings.push(it))
            .unwrap();
        let puzzle = readings.remove(0).puzzle.unwrap();
        for &kind in kinds {
            let puzzle = puzzle.clone();
            let search: Search = Box::new(move || run(&*puzzle, kind));
            searches.push((format!("{} {kind}", family.about().name), search));
        }
    }
    searches
}

fn run(puzzle: &dyn AnyPuzzle, kind: &str) {
    let mut chapter = levelmill_spec::authored_chapter(puzzle.about());
    chapter.requirements.max_states = STATES;
    match kind {
        "check" | "count" => _ = puzzle.appraise(&chapter),
        "proof" => _ = puzzle.reference_depth(STATES),
        "key" => _ = puzzle.key(STATES),
        _ => {
            _ = puzzle
                .solve(&SolveOptions { map: kind == "map", ..SolveOptions::within(STATES) }, &[])
        }
    }
}
