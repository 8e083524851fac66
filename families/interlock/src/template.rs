//! A designer's sketch of a puzzle's shape, and whether a puzzle keeps to it.

use levelmill_family::chapter::{
    Defect,
    template::{OPEN, dedented, surplus_defect, template_defect},
};
use levelmill_kit::range::Range;

use crate::{
    formats::template_layers,
    puzzle::{self, Flaw, MOST_PIECES, Puzzle},
    settings::Settings,
    space::{self, Point},
    voxels::{self, Voxels},
};

#[derive(Clone, Debug)]
pub struct Template {
    /// The `?` voxels.
    pub open: Voxels,
    /// What is drawn of each piece, up to the highest digit.
    pub pieces: Vec<Voxels>,
}

/// A voxel as the text form has it.
pub fn place([x, y, z]: Point) -> String {
    format!("layer {}, row {}, column {}", z + 1, y + 1, x + 1)
}

/// Reads the template, and makes the other keys agree with it.
pub fn resolve(settings: &mut Settings) -> Result<(), Defect> {
    let Some(text) = settings.template.as_deref().map(dedented) else { return Ok(()) };
    let (template, size) = Template::read(&text)
        .map_err(|flaw| template_defect(flaw.cause, "correct the template"))?;
    template.check(size)?;
    let (pieces, holes) =
        (template.pieces.len() as u64, space::volume(size) - template.shape().len());
    let surplus = surplus_defect("pieces", pieces, settings.pieces)
        .or_else(|| surplus_defect("holes", holes.into(), settings.holes?));
    surplus.map_or(Ok(()), Err)?;
    settings.pieces = Range::new(settings.pieces.min.max(pieces), settings.pieces.max);
    settings.size = size.map(|side| side as u32).into();
    (settings.template, settings.drawn) = (Some(text), Some(template));
    Ok(())
}

impl Template {
    fn read(text: &str) -> Result<(Self, Point), Flaw> {
        let layers = template_layers(text);
        let size = puzzle::measure(&layers, crate::voxels::MOST_SIDE)?;
        let (mut open, mut pieces) = (Voxels::NONE, vec![Voxels::NONE; MOST_PIECES]);
        let marks = layers.iter().flatten().flat_map(|row| row.chars());
        for (point @ [_, y, z], mark) in space::points(size).zip(marks) {
            match mark.to_digit(10) {
                Some(0) => {}
                Some(digit) => pieces[digit as usize - 1].toggle(point),
                None if mark == OPEN => open.toggle(point),
                None => {
                    let cause =
                        format!("has {mark:?}; write `?`, a piece's digit, or 0 for a hole");
                    return Err(puzzle::row_flaw(z as usize, y as usize, cause));
                }
            }
        }
        while pieces.pop_if(|piece| piece.is_empty()).is_some() {}
        Ok((Self { open, pieces }, size))
    }

    fn check(&self, size: Point) -> Result<(), Defect> {
        let shape = self.shape();
        let apart = |voxels: Voxels, within: Voxels| {
            let cut_off = (voxels - within.flood(voxels.first())).points().next()?;
            Some(format!("{} to {}", place(cut_off), place(voxels.points().next()?)))
        };
        let split =
            |(piece, digit): (&Voxels, u32)| Some((digit, apart(*piece, *piece | self.open)?));
        let (cause, fix) = if size.iter().any(|&side| side < 3) {
            (format!("it is {}", space::size_text(size)), "give it 3 to 8 columns, rows and layers")
        } else if self.open.is_empty() {
            (
                "it has no `?`, so nothing is left to search".into(),
                "list a finished puzzle in `puzzles`",
            )
        } else if shape.bounds().1 != size {
            let (low, filled) = shape.bounds();
            let filled = space::size_text(filled);
            (
                format!("its shape fills only {filled}, from {}", place(low)),
                "take away the empty rim",
            )
        } else if let Some(places) = apart(shape, shape) {
            (format!("no face joins the voxel in {places}"), "join them with `?`")
        } else if let Some((digit, places)) = self.pieces.iter().zip(1..).find_map(split) {
            (format!("no path of `?` joins piece {digit} in {places}"), "open one")
        } else {
            return Ok(());
        };
        Err(template_defect(cause, fix))
    }

    /// All that is not drawn as a hole.
    pub fn shape(&self) -> Voxels {
        self.open | voxels::union(&self.pieces)
    }

    /// A voxel where a puzzle of the template's size, with enough pieces, differs from it.
    pub fn departure(&self, puzzle: &Puzzle) -> Option<Point> {
        let lost = self.pieces.iter().zip(puzzle.pieces()).map(|(&drawn, &piece)| drawn - piece);
        lost.chain([puzzle.shape() - self.shape()]).flat_map(Voxels::points).next()
    }
}
