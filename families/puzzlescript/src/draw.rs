//! A level in the game's own sprites, and as text.

use std::collections::BTreeMap;

use levelmill_family::{
    Highlight,
    svg::{HINT, REFUSAL, ROUND_LINES, Svg},
};

use crate::{
    PuzzleScript,
    language::{Board, EMPTY, Game, Motion, Object, Rgb, SPRITE_SIDE},
    puzzle::Puzzle,
    rules::State,
};

/// The side of a cell.
pub const UNIT: i32 = 40;
const PIXEL: i32 = UNIT / SPRITE_SIDE as i32;
/// Of a crowd of players, only so many get the mark of a hint or a refusal.
const MOST_MARKED: usize = 12;

pub fn picture(puzzle: &Puzzle, state: &State, highlight: Highlight<'_, PuzzleScript>) -> String {
    let (game, board) = (&*puzzle.game, state.board(puzzle));
    let [width, height] = [board.width, board.height].map(|side| side as i32 * UNIT);
    let mut svg = Svg::new([0, 0, width, height], r#"data-free="" shape-rendering="crispEdges""#);
    let players = Vec::from_iter(board.players(game).map(|cell| board.place(cell)));
    // A lone player glides, with whatever lies on top of it.
    let lifted = players.first().filter(|_| players.len() == 1).map(|&(x, y)| {
        ((x, y), board.at(x, y).iter().position(|it| game.player.objects.contains(it)).unwrap_or(0))
    });
    let pixels = pixels([board.width, board.height], |x, y, within| {
        let top =
            lifted.filter(|(cell, _)| *cell == (x, y)).map_or(board.layers, |(_, layer)| layer);
        colour(game, &board.at(x, y)[..top], within).or(Some(game.prelude.backdrop))
    });
    write!(svg, r#"<g transform="scale({PIXEL})">{}</g>"#, paths(&pixels, true));
    if let Some(((x, y), layer)) = lifted {
        let pixels =
            self::pixels([1, 1], |_, _, within| colour(game, &board.at(x, y)[layer..], within));
        let ((x, y), look) = ((x as i32 * UNIT, y as i32 * UNIT), paths(&pixels, false));
        write!(
            svg,
            r#"<g data-part="player" transform="translate({x} {y})"><g transform="scale({PIXEL})">{look}</g></g>"#
        );
    }
    match highlight {
        Highlight::Refused(&key, _) => {
            write!(svg, "{}", marks(&players, key, REFUSAL, "M20-13v26"))
        }
        Highlight::Hint(&[key, ..]) => {
            write!(svg, "{}", marks(&players, key, HINT, "M14 0h24m-9-9 9 9-9 9"))
        }
        _ => {}
    }
    svg.finish()
}

/// The topmost at a pixel of a cell.
fn colour(game: &Game, objects: &[Object], (x, y): (usize, usize)) -> Option<Rgb> {
    objects.iter().rev().find_map(|&object| game.looks.get(usize::from(object))?.sprite[y][x])
}

type Pixels = Vec<Vec<Option<Rgb>>>;

fn pixels(
    [width, height]: [usize; 2],
    at: impl Fn(usize, usize, (usize, usize)) -> Option<Rgb>,
) -> Pixels {
    let pixel = |x, y| at(x / SPRITE_SIDE, y / SPRITE_SIDE, (x % SPRITE_SIDE, y % SPRITE_SIDE));
    (0..height * SPRITE_SIDE)
        .map(|y| (0..width * SPRITE_SIDE).map(|x| pixel(x, y)).collect())
        .collect()
}

/// One path for each colour, with a stroke for each run of it. If the picture `is_opaque`, the
/// colour with the most runs lies under the others.
fn paths(pixels: &Pixels, is_opaque: bool) -> String {
    let mut paths: BTreeMap<Rgb, (String, [i32; 2])> = BTreeMap::new();
    for (row, y) in pixels.iter().zip(0..) {
        let mut x = 0;
        for run in row.chunk_by(|a, b| a == b) {
            let length = run.len() as i32;
            if let Some(colour) = run[0] {
                let (path, pen) = paths.entry(colour).or_insert_with(|| ("M0 .5".into(), [0, 0]));
                *path += &format!("m{} {}h{length}", x - pen[0], y - pen[1]);
                *pen = [x + length, y];
            }
            x += length;
        }
    }
    let under = paths.iter().max_by_key(|(_, (path, _))| path.len()).map(|(&colour, _)| colour);
    let mut all = String::new();
    if let Some(colour) = under.filter(|_| is_opaque) {
        paths.remove(&colour);
        all = format!(
            r##"<path d="M0 0h{}v{}H0z" fill="#{colour:06x}"/>"##,
            pixels[0].len(),
            pixels.len()
        );
    }
    all.extend(
        paths
            .iter()
            .map(|(colour, (path, _))| format!(r##"<path d="{path}" stroke="#{colour:06x}"/>"##)),
    );
    all
}

/// A `shape` that points to the right, turned for the key at each player. The action key gets a ring.
fn marks(players: &[(usize, usize)], key: char, ink: &str, shape: &str) -> String {
    let (angle, shape) = match Motion::of_letter(key).and_then(Motion::direction) {
        Some(direction) => ([270, 90, 180, 0][direction as usize], shape),
        None => (0, "M-17 0a17 17 0 1 0 34 0a17 17 0 1 0-34 0"),
    };
    let mark = |&(x, y): &(usize, usize)| {
        let [x, y] = [x, y].map(|it| it as i32 * UNIT + UNIT / 2);
        format!(
            r##"<g transform="translate({x} {y}) rotate({angle})"><path d="{shape}" stroke="#fff" stroke-width="9"/><path d="{shape}" stroke="{ink}" stroke-width="5"/></g>"##
        )
    };
    let marks: String = players.iter().take(MOST_MARKED).map(mark).collect();
    format!(
        r#"<g fill="none" shape-rendering="auto" {ROUND_LINES} pointer-events="none">{marks}</g>"#
    )
}

/// What a cell holds, from the lowest layer.
pub fn names(game: &Game, cell: &[Object]) -> Vec<String> {
    cell.iter().filter(|&&it| it != EMPTY).map(|&object| game.name(object).to_owned()).collect()
}

/// The board in the game's legend. A cell that the legend has no symbol for gets a spare one.
pub fn text(game: &Game, board: &Board) -> String {
    let is_free =
        |symbol: &char| symbol.is_alphanumeric() && game.names.get(&symbol.to_string()).is_none();
    let mut spare = ('1'..='9').chain('a'..='z').chain('α'..='ω').filter(is_free);
    let (mut symbols, mut text, mut legend) = (BTreeMap::new(), String::new(), String::new());
    for y in 0..board.height {
        for cell in (0..board.width).map(|x| board.at(x, y)) {
            text.push(*symbols.entry(cell).or_insert_with(|| {
                let symbol = symbol_of(game, cell).or_else(|| spare.next()).unwrap_or('?');
                let shown =
                    Vec::from_iter(cell.iter().copied().filter(|&it| it != game.background));
                let names = names(game, &shown).join(" and ");
                legend.extend((!names.is_empty()).then(|| format!("\n{symbol} {names}")));
                symbol
            }));
        }
        text.push('\n');
    }
    let lines = (text + &legend).lines().map(levelmill_kit::text::printable).collect::<Vec<_>>();
    lines.join("\n") + "\n"
}

fn symbol_of(game: &Game, cell: &[Object]) -> Option<char> {
    let is_implied = |object: &&Object| **object == EMPTY || game.is_background(**object);
    let wanted = cell.iter().filter(|it| !is_implied(it)).count();
    let fitting = game.tiles.iter().filter(|tile| {
        tile.objects.iter().all(|object| cell.contains(object))
            && tile.objects.iter().filter(|it| !is_implied(it)).count() == wanted
    });
    fitting.max_by_key(|tile| tile.objects.len()).map(|tile| tile.symbol)
}
