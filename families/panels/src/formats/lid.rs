//! Which panel of a drawn board is the lid. We write it `A`, and most Rush Hour solvers `X` or `r`.

use std::collections::BTreeMap;

use levelmill_kit::grid::Cells;

use super::lines::Entry;

/// In the order in which they are believed.
const RED_CARS: [char; 4] = ['X', 'R', 'P', 'Z'];

/// The lid's letter, and a note if it could be another.
pub type Choice = (Option<char>, Option<String>);

/// The row of two cells side by side.
fn row_of(cells: Cells) -> Option<u8> {
    let (x, y) = cells.iter().next()?;
    (cells.iter().count() == 2 && cells.iter().last() == Some((x + 1, y))).then_some(y)
}

/// `letters` still has `x`, which is the walls unless it is chosen.
pub fn choose(
    letters: &BTreeMap<char, Cells>,
    entry: &Entry,
    height: u8,
) -> Result<Choice, String> {
    let spelled = |it: char| {
        [it, it.to_ascii_lowercase(), it.to_ascii_uppercase()]
            .into_iter()
            .find(|it| letters.contains_key(it))
    };
    let row = |letter: char| row_of(*letters.get(&letter)?);
    let is_small = !letters.keys().any(char::is_ascii_uppercase);
    let cars = RED_CARS
        .into_iter()
        .filter_map(spelled)
        .filter(|&it| row(it).is_some() && (it != 'x' || is_small));
    let own = spelled('A');
    if let Some(named) = entry.lid {
        return Ok((
            Some(spelled(named).ok_or(format!("the board has no `{named}` for its lid"))?),
            None,
        ));
    }
    let exits =
        Vec::from_iter((0..).zip(&entry.rows).filter(|(_, row)| row.has_exit).map(|(y, _)| y));
    if let [exit] = exits[..] {
        let there = Vec::from_iter(letters.keys().copied().filter(|&it| row(it) == Some(exit)));
        let known = cars.chain(own).find(|it| there.contains(it));
        let lid = known.or(there.first().copied().filter(|_| there.len() == 1));
        return Ok((Some(lid.ok_or("the row of the exit needs one lid: write it as `AA`")?), None));
    }
    // The classic exit is in the third row of six.
    let is_at_exit = |letter: char| row(letter) == Some((height - 1) / 2);
    let Some(own) = own.filter(|&it| row(it).is_some()) else {
        return Ok((cars.clone().find(|&it| is_at_exit(it)).or(cars.clone().next()).or(own), None));
    };
    // A letter that the alphabet has simply run up to means nothing.
    let is_in_turn =
        |car: char| ('A'..car.to_ascii_uppercase()).all(|it| it == 'O' || spelled(it).is_some());
    let is_capital_x = |car: char| car == 'X';
    let mut rivals = cars.filter(|&car| {
        !is_in_turn(car) && (is_at_exit(car) || (is_capital_x(car) && !is_at_exit(own)))
    });
    let Some(rival) = rivals.next().filter(|_| entry.legend.is_empty()) else {
        return Ok((Some(own), None));
    };
    let wins = is_capital_x(rival) || ("xRr".contains(rival) && !is_at_exit(own));
    let [lid, other] = if wins { [rival, own] } else { [own, rival] };
    Ok((
        Some(lid),
        Some(format!(
            "`{lid}` is taken for the red car; for `{other}`, write `lid: {other}` above the board"
        )),
    ))
}
