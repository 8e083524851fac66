//! Finding the boards in a file, and joining each picture to its legend.

use levelmill_family::{Found, Reading};

use super::{
    legend::{Entry, Legend, is_legend},
    line::{Line, ParseError, lines},
    picture::{self, Picture},
};
use crate::{
    grid::{Rect, Side},
    puzzle::{
        Brick, Gate, Generator, Puzzle, Queued, Setup, Timer,
        validate::{self, Names},
    },
};

/// The lines of one board.
struct Block<'a, 'b> {
    title: Option<&'b str>,
    frame: &'b [Line<'a>],
    is_closed: bool,
    legend: Vec<Line<'a>>,
}

fn blocks<'a, 'b>(mut lines: &'b [Line<'a>]) -> Vec<Block<'a, 'b>> {
    let mut blocks: Vec<Block> = Vec::new();
    loop {
        let top = lines.iter().position(Line::is_edge).unwrap_or(lines.len());
        let (before, rest) = lines.split_at(top);
        let mut before: Vec<_> = before.iter().filter(|line| !line.text.starts_with('#')).collect();
        let is_title = |line: &mut &Line| !rest.is_empty() && !is_legend(line.text);
        let title = match before.iter().rposition(|line| line.marked_title().is_some()) {
            Some(at) if !rest.is_empty() => before.remove(at).marked_title(),
            _ => before.pop_if(is_title).map(|line| line.text),
        };
        if let Some(previous) = blocks.last_mut() {
            previous.legend = before.into_iter().copied().collect();
        }
        let Some((_, below)) = rest.split_first() else { return blocks };
        let rows =
            below.iter().take_while(|line| !line.is_edge() && !line.text.contains(':')).count();
        let is_closed = below.get(rows).is_some_and(Line::is_edge);
        let frame;
        (frame, lines) = rest.split_at(1 + rows + usize::from(is_closed));
        blocks.push(Block { title, frame, is_closed, legend: Vec::new() });
    }
}

pub fn recognise(text: &str) -> usize {
    if !text.contains('+') {
        return 0;
    }
    let own = |block: &Block| {
        block.frame.len() + block.legend.iter().filter(|l| is_legend(l.text)).count()
    };
    blocks(&lines(text)).iter().filter(|block| block.frame.len() > 1).map(own).sum()
}

pub fn read(text: &str, found: Found<'_, Puzzle>) {
    let reading = |(block, position): (&Block, usize)| {
        let title = block.title.filter(|title| !title.is_empty());
        let name = title.map_or_else(|| position.to_string(), str::to_owned);
        match block.puzzle() {
            Ok((puzzle, letters)) => {
                let labels = letters.bricks.into_iter().map(String::from).collect();
                Reading { labels, ..Reading::new(name, block.frame[0].number, Ok(puzzle)) }
            }
            Err(ParseError { line, cause }) => Reading::new(name, line, Err(cause)),
        }
    };
    blocks(&lines(text)).iter().zip(1..).map(reading).for_each(found);
}

/// The file's own letters, by number.
struct Letters {
    bricks: Vec<char>,
    gates: Vec<char>,
}

impl Names for Letters {
    fn brick(&self, number: usize) -> String {
        format!("brick {}", self.bricks[number])
    }

    fn gate(&self, number: usize) -> String {
        format!("gate {}", self.gates[number])
    }
}

impl Block<'_, '_> {
    fn puzzle(&self) -> Result<(Puzzle, Letters), ParseError> {
        let (picture, legend) = self.parts(false)?;
        let letters = letters(&picture, &legend)?;
        let setup = join(picture, &legend, &letters)?;
        let defects = validate::defects(&setup, &letters);
        let puzzle = if defects.is_empty() { setup.try_into() } else { Err(defects.join("; ")) };
        Ok((puzzle.map_err(|cause| self.frame[0].error(cause))?, letters))
    }

    fn parts(&self, is_template: bool) -> Result<(Picture, Legend), ParseError> {
        if !self.is_closed {
            let cause = "the frame has no bottom; close it with a line like its top";
            return Err(self.frame[0].error(cause));
        }
        Ok((picture::read(self.frame, is_template)?, Legend::read(&self.legend)?))
    }
}

/// What a template has drawn, and its `?` cells.
pub fn read_template(text: &str) -> Result<(Setup, Vec<[i8; 2]>), ParseError> {
    let lines = lines(text);
    let block = match &blocks(&lines)[..] {
        [_, second, ..] => Err(second.frame[0].error("a second frame begins here")),
        [] => Err(ParseError { line: 1, cause: "it has no frame, such as `+ ? ? ? ? +`".into() }),
        [block] => block.parts(true).map(|parts| (parts, block.frame[0])),
    };
    let ((picture, legend), top) = block?;
    if let Some(queue) = legend.queues.first() {
        let cause = "a template has no queue; ask for one with `generators`".into();
        return Err(ParseError { line: queue.line, cause });
    }
    let (letters, open) = (letters(&picture, &legend)?, picture.open.clone());
    let setup = join(picture, &legend, &letters)?;
    let defects = validate::template_defects(&setup, &letters);
    if defects.is_empty() { Ok((setup, open)) } else { Err(top.error(defects.join("; "))) }
}

/// Numbers the letters, and checks that each has both a place and an entry.
fn letters(picture: &Picture, legend: &Legend) -> Result<Letters, ParseError> {
    let (mut bricks, gates): (Vec<_>, Vec<_>) =
        picture.letters.keys().partition(|l| l.is_ascii_uppercase());
    let undefined = |letter: char, line| {
        let size = if picture.letters.contains_key(&letter) { "" } else { " 2x1" };
        let cause = format!(
            "{letter} has no colour; add a line under the frame, such as `{letter}: red{size}`"
        );
        if legend.entries.contains_key(&letter) { Ok(()) } else { Err(ParseError { line, cause }) }
    };
    picture.letters.iter().try_for_each(|(&letter, &(_, line))| undefined(letter, line))?;
    for queue in &legend.queues {
        for &letter in &queue.bricks {
            if bricks.contains(&letter) {
                let cause = format!("brick {letter} is already on the board or in a queue");
                return Err(ParseError { line: queue.line, cause });
            }
            undefined(letter, queue.line)?;
            bricks.push(letter);
        }
    }
    match legend.entries.iter().find(|(l, _)| !bricks.contains(l) && !gates.contains(l)) {
        Some((letter, entry)) => {
            let cause = format!("{letter} is neither in the picture nor in a queue");
            Err(ParseError { line: entry.line, cause })
        }
        None => Ok(Letters { bricks, gates }),
    }
}

fn join(picture: Picture, legend: &Legend, letters: &Letters) -> Result<Setup, ParseError> {
    let Picture { width, height, walls, letters: places, .. } = picture;
    let (mut bricks, mut gates, mut generators) = (Vec::new(), Vec::new(), Vec::new());
    for (letter, (rect, _)) in places {
        let entry = &legend.entries[&letter];
        if letter.is_ascii_lowercase() {
            gates.push(gate(entry, rect, [width, height], letters)?);
            continue;
        }
        let [x, y, w, h] = [rect.x, rect.y, rect.w, rect.h].map(|number| number as u8);
        if entry.size.is_some_and(|size| size != [w, h]) {
            return Err(ParseError {
                line: entry.line,
                cause: format!("the picture has {letter} as {w}x{h}"),
            });
        }
        bricks.push(Brick { colour: entry.colours[0], x, y, w, h, ice: entry.ice.unwrap_or(0) });
    }
    for queue in &legend.queues {
        let queued = |letter: &char| {
            let entry = &legend.entries[letter];
            let cause = format!("{letter} is in a queue, so it needs a size, such as `2x1`");
            let [w, h] = entry.size.ok_or(ParseError { line: entry.line, cause })?;
            Ok(Queued { colour: entry.colours[0], w, h, ice: entry.ice.unwrap_or(0) })
        };
        let [x, y] = queue.spot;
        generators.push(Generator {
            x,
            y,
            queue: queue.bricks.iter().map(queued).collect::<Result<_, _>>()?,
        });
    }
    Ok(Setup { width, height, walls, bricks, gates, generators })
}

fn gate(entry: &Entry, rect: Rect, size: [u8; 2], letters: &Letters) -> Result<Gate, ParseError> {
    let (side, at, length) = match (rect.x, rect.y) {
        (x, -1) => (Side::Top, x, rect.w),
        (-1, y) => (Side::Left, y, rect.h),
        (x, y) if y == size[1] as i8 => (Side::Bottom, x, rect.w),
        (_, y) => (Side::Right, y, rect.h),
    };
    let key = entry.key.map(|key| {
        let number = letters.bricks.iter().position(|&letter| letter == key);
        let cause = format!("the key {key} is no brick of this board");
        number.map(|number| number as u8).ok_or(ParseError { line: entry.line, cause })
    });
    let offset = entry.offset.unwrap_or(0);
    Ok(Gate {
        side,
        at: at as u8,
        length: length as u8,
        colours: entry.colours.clone(),
        key: key.transpose()?,
        timer: entry.period.zip(entry.open).map(|(period, open)| Timer { period, open, offset }),
    })
}
