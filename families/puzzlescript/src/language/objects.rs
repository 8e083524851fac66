//! The section OBJECTS: names, colours and sprites.

use std::{iter::Peekable, slice::Iter};

use super::{
    MOST_OBJECTS, Mistake, Object, folded,
    legend::{Names, is_name_letter},
    palette::{Palette, Rgb},
    source::Line,
};

pub const SPRITE_SIDE: usize = 5;

type Sprite = [[Option<Rgb>; SPRITE_SIDE]; SPRITE_SIDE];
type Lines<'a> = Peekable<Iter<'a, Line>>;

#[derive(Debug)]
pub struct Look {
    pub name: String,
    pub line: usize,
    pub sprite: Sprite,
}

pub fn read(lines: &[Line], palette: Palette, names: &mut Names) -> Result<Vec<Look>, Mistake> {
    let (mut looks, mut lines) = (Vec::new(), lines.iter().peekable());
    while let Some(line) = lines.find(|line| !line.code.is_empty()) {
        let end = line.code.find(|it| !is_name_letter(it)).unwrap_or(line.code.len());
        let (name, others) = line.code.split_at(end);
        if line.code.starts_with('.') {
            // The language passes over a sprite's row that has lost its sprite.
            continue;
        } else if name.is_empty() {
            return Err(line.mistake("an object's name is due here, in letters, digits and `_`"));
        } else if looks.len() == MOST_OBJECTS {
            return Err(line.mistake(format!("a game has at most {MOST_OBJECTS} objects")));
        }
        for name in [name].into_iter().chain(others.split_whitespace()) {
            names.define_object(name, looks.len() as Object, line)?;
        }
        let colours = lines.next_if(|it| !it.code.is_empty()).ok_or_else(|| {
            line.mistake(format!("`{name}` has no colours; they go on the very next line"))
        })?;
        let sprite = sprite(&mut lines, &read_colours(colours, palette)?)?;
        looks.push(Look { name: name.into(), line: line.number, sprite });
    }
    Ok(looks)
}

fn read_colours(line: &Line, palette: Palette) -> Result<Vec<Option<Rgb>>, Mistake> {
    let code = folded(&line.code).replace('#', " #");
    let colours = code.split_whitespace().map(|word| palette.colour(word));
    colours.collect::<Result<_, _>>().map_err(|cause| line.mistake(cause))
}

fn sprite(lines: &mut Lines<'_>, colours: &[Option<Rgb>]) -> Result<Sprite, Mistake> {
    let is_row = |line: &&Line| line.code.starts_with(|it: char| it == '.' || it.is_ascii_digit());
    if !lines.peek().is_some_and(is_row) {
        return Ok([[colours.first().copied().flatten(); SPRITE_SIDE]; SPRITE_SIDE]);
    }
    let mut sprite = Sprite::default();
    for row in &mut sprite {
        let Some(line) = lines.next_if(is_row) else { break };
        for (pixel, mark) in row.iter_mut().zip(line.code.chars().filter(|it| !it.is_whitespace()))
        {
            *pixel = match mark.to_digit(10).and_then(|digit| colours.get(digit as usize)) {
                Some(&colour) => colour,
                None if mark == '.' => None,
                None => {
                    let last = colours.len() - 1;
                    let cause =
                        format!("`{mark}` is no pixel; write `.`, or a colour from 0 to {last}");
                    return Err(line.mistake(cause));
                }
            };
        }
    }
    Ok(sprite)
}
