//! Tables: boards with their names, and lists of vehicles.

use std::iter::Peekable;

use super::{
    Flaw,
    lines::Entry,
    row::{MOST_PARTS, Row},
};
use crate::puzzle::{MOST_PANELS, SIDES, letter};

/// What parts and wraps the fields of a line.
pub const MARKS: &str = ",;\"'[]";
pub const SEPARATORS: [char; 3] = [',', ';', '\t'];

const NAME: &[&str] = &["name", "title", "id", "level", "puzzle_id", "car", "vehicle", "letter"];
const BOARD: &[&str] = &["board", "grid", "puzzle", "layout", "desc", "description"];
/// The columns of a list of vehicles, in the order of one without a header.
const VEHICLE: [&[&str]; 5] = [
    NAME,
    &["orientation", "direction", "dir", "axis"],
    &["col", "column", "x"],
    &["row", "y"],
    &["length", "len", "size"],
];

/// Parted by the first of comma, semicolon and tab that the line has, or else by spaces.
fn fields(line: &str) -> Vec<&str> {
    let (mark, mut is_quoted) = (SEPARATORS.into_iter().find(|&it| line.contains(it)), false);
    let parts = line.split(|it: char| {
        is_quoted ^= it == '"';
        !is_quoted && mark.map_or(it.is_whitespace(), |mark| it == mark)
    });
    let parts = parts.filter(|part| mark.is_some() || !part.is_empty()).take(MOST_PARTS);
    parts.map(|part| part.trim().trim_matches('"')).collect()
}

fn column(header: &[&str], names: &[&str]) -> Option<usize> {
    names.iter().find_map(|name| header.iter().position(|it| it.eq_ignore_ascii_case(name)))
}

/// Whether a line has the heads of a table of boards.
pub fn is_header(line: &str) -> bool {
    let heads = fields(line);
    column(&heads, BOARD).is_some() && heads.iter().all(|head| !head.contains(char::is_numeric))
}

/// The name of a line's only board: from its column, or else the words beside it. Numbers alone
/// are its moves and states.
pub fn name(line: &str, board: &str, header: Option<&str>) -> Option<String> {
    if let Some(at) = header.and_then(|header| column(&fields(header), NAME)) {
        return fields(line)
            .get(at)
            .filter(|it| !it.is_empty() && **it != board)
            .map(|it| it.replace("\"\"", "\""));
    }
    let (before, after) = line.split_once(board).filter(|_| header.is_none())?;
    let sides = [before, after].map(|side| {
        side.trim_matches(|it: char| it.is_whitespace() || it == ':' || MARKS.contains(it))
    });
    sides.into_iter().find(|side| side.contains(char::is_alphabetic)).map(str::to_owned)
}

fn is_level(word: &str) -> Option<bool> {
    let is = |names: [&str; 2]| names.iter().any(|it| it.eq_ignore_ascii_case(word));
    (is(["h", "horizontal"]) || is(["v", "vertical"])).then(|| is(["h", "horizontal"]))
}

/// Where a list of vehicles has each of its columns, if one begins on this line, and whether the
/// line is its header.
pub fn vehicle_columns(line: &str) -> Option<([usize; 5], bool)> {
    if !line.contains(SEPARATORS) {
        return None;
    }
    let heads = fields(line);
    if let [Some(a), Some(b), Some(c), Some(d), Some(e)] = VEHICLE.map(|it| column(&heads, it)) {
        return Some(([a, b, c, d, e], true));
    }
    let [_, way, ref numbers @ ..] = heads[..] else { return None };
    let is_vehicle = is_level(way).is_some()
        && numbers.len() == 3
        && numbers.iter().all(|it| whole(it).is_some());
    is_vehicle.then_some(([0, 1, 2, 3, 4], false))
}

struct Vehicle<'a> {
    line: usize,
    name: &'a str,
    is_level: bool,
    /// Column, row and length.
    numbers: [usize; 3],
}

/// As a spreadsheet may write it, such as `2.0`.
fn whole(field: &str) -> Option<u8> {
    field.parse::<f32>().ok().filter(|&it| it == f32::from(it as u8)).map(|it| it as u8)
}

/// The board of a list of vehicles. A blank line or a comment ends it, unless it has a header and
/// goes on with a vehicle of a new name.
pub fn vehicles<'a>(
    lines: &mut Peekable<impl Iterator<Item = (&'a str, usize)>>,
    (columns, has_header): ([usize; 5], bool),
    lid: Option<char>,
) -> Entry {
    let first = lines.peek().map_or(0, |&(_, line)| line);
    lines.next_if(|_| has_header);
    // `#` may be the name of the red car.
    let is_gap = |text: &str| {
        text.strip_prefix('#').is_some_and(|it| !it.starts_with(SEPARATORS))
            || fields(text).iter().all(|it| it.is_empty())
    };
    let is_listed = |text: &str| {
        text.contains(SEPARATORS)
            && !is_gap(text)
            && vehicle_columns(text).is_none_or(|(_, is_header)| !is_header)
    };
    let vehicle = |(text, line): (&'a str, usize)| {
        let fields = fields(text);
        let [name, way, numbers @ ..] =
            columns.map(|at| fields.get(at).copied().unwrap_or_default());
        let [Some(x), Some(y), Some(length)] = numbers.map(whole) else {
            return Err((
                line,
                "a vehicle needs whole numbers for its column, row and length".into(),
            ));
        };
        let is_level = is_level(way).ok_or((line, "a vehicle's orientation is H or V".into()))?;
        Ok(Vehicle { line, name, is_level, numbers: [x, y, length].map(usize::from) })
    };
    let mut listed: Vec<Result<Vehicle<'a>, Flaw>> = Vec::new();
    loop {
        let gap =
            std::iter::from_fn(|| lines.next_if(|(text, _)| has_header && is_gap(text))).count();
        let is_new = |it: Vehicle<'_>| listed.iter().flatten().all(|old| old.name != it.name);
        let goes_on = |&line: &(&'a str, usize)| {
            is_listed(line.0) && (gap == 0 || vehicle(line).is_ok_and(is_new))
        };
        let Some(line) = lines.next_if(goes_on) else { break };
        // The rest of a broken list is not a list of its own.
        if listed.len() < MOST_PARTS {
            listed.push(vehicle(line));
        }
    }
    let listed = listed.into_iter().collect::<Result<Vec<_>, Flaw>>();
    let mut entry =
        listed.and_then(|listed| drawn(listed, first, lid)).unwrap_or_else(Entry::broken);
    if !has_header {
        let order = "its numbers are taken for column, row and length; a header can say otherwise";
        entry.note = Some(entry.note.map_or(order.into(), |note| format!("{note}; {order}")));
    }
    entry
}

/// Its place in the list, and a note if that is a guess.
fn red_car(all: &[Vehicle<'_>], exit: usize, lid: Option<char>) -> Option<(usize, Option<String>)> {
    let cars = || (0..all.len()).filter(|&at| all[at].is_level && all[at].numbers[2] == 2);
    let named = |name: &str| cars().find(|&at| all[at].name.eq_ignore_ascii_case(name));
    if let Some(lid) = lid {
        return Some((named(&lid.to_string())?, None));
    }
    let at_exit = Vec::from_iter(cars().filter(|&at| all[at].numbers[1] == exit));
    let usual = || ["R", "A"].into_iter().filter_map(named);
    let sure = ["X", "#", "red"].into_iter().find_map(named);
    if let Some(red) = sure.or(usual().find(|at| at_exit.contains(at))) {
        return Some((red, None));
    }
    let red = if let [only] = at_exit[..] { only } else { usual().next()? };
    Some((
        red,
        Some(format!("`{}` is taken for the red car; to choose, name one `X`", all[red].name)),
    ))
}

fn drawn(mut all: Vec<Vehicle<'_>>, first: usize, lid: Option<char>) -> Result<Entry, Flaw> {
    // Counted from 0 some vehicle nearly always has a 0, and else the red car is in the third row.
    let has_zero = all.iter().any(|it| it.numbers[..2].contains(&0));
    let end = |it: &Vehicle<'_>| {
        let [x, y, length] = it.numbers;
        if it.is_level { (x + length).max(y + 1) } else { (y + length).max(x + 1) }
    };
    let farthest = all.iter().map(end).max().unwrap_or(0);
    let exit = if has_zero { (farthest.max(6) - 1) / 2 } else { farthest.max(7) / 2 };
    let (red, note) = red_car(&all, exit, lid)
        .ok_or((first, "the list has no red car: name a horizontal one of length 2 `X`".into()))?;
    all[..=red].rotate_right(1);
    if let Some(twin) = all[1..].iter().find(|it| it.name == all[0].name) {
        return Err((twin.line, "it has a second red car; begin each list with a header".into()));
    }
    let base = usize::from(!has_zero && (all[0].numbers[1] != 2 || farthest > 6));
    let side = (farthest - base).max(6);
    if side > usize::from(*SIDES.end()) || all.len() > MOST_PANELS {
        return Err((
            first,
            format!("its vehicles need a board of {side}×{side}, and 8×8 is the largest"),
        ));
    }
    let mut rows = Vec::from_iter((0..side).map(|_| Row {
        line: first,
        cells: vec!['.'; side],
        ..Row::default()
    }));
    for (number, Vehicle { line, name, is_level, numbers: [x, y, length] }) in
        all.iter().enumerate()
    {
        if !(2..=4).contains(length) {
            return Err((*line, format!("`{name}` is {length} long, and a vehicle 2 to 4")));
        }
        for along in 0..*length {
            let (x, y) = if *is_level { (x + along, *y) } else { (*x, y + along) };
            if std::mem::replace(&mut rows[y - base].cells[x - base], letter(number)) != '.' {
                return Err((*line, format!("`{name}` overlaps another vehicle")));
            }
        }
    }
    let names = all.iter().map(|it| it.name.into()).collect();
    Ok(Entry { rows, names, note, lid: Some(letter(0)), ..Entry::default() })
}
