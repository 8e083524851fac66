//! Tiles as text.

use std::collections::BTreeSet;

use levelmill_kit::text::printable;

use super::{Colour, Picture, Shape, Tile, letter};

/// What one cell shows: a sign, and brackets for a disc or an outline.
#[derive(Clone, Default)]
struct Glyph {
    sign: String,
    brackets: Option<[char; 2]>,
}

impl Colour {
    fn name(self) -> String {
        format!("{self:?}").to_lowercase()
    }

    fn sign(self) -> String {
        match self {
            Self::Light => ".".into(),
            Self::Dark => "#".into(),
            _ => self.name()[..1].into(),
        }
    }
}

impl Picture {
    /// The picture as lines of text. A cell shows its uppermost tile: the label, or else the piece's
    /// letter, or else the colour. A disc has round brackets, and an outline square ones.
    pub fn text(&self) -> String {
        let mut rows = vec![vec![Glyph::default(); self.width]; self.height];
        let mut legend = BTreeSet::new();
        for tile in &self.tiles {
            let sign = sign(tile, &mut legend);
            for (x, y) in tile.area.cells() {
                let Some(glyph) = rows.get_mut(y).and_then(|row| row.get_mut(x)) else { continue };
                glyph.sign = sign.clone().unwrap_or_else(|| std::mem::take(&mut glyph.sign));
                glyph.brackets = match tile.look.shape {
                    Shape::Outline => Some(['[', ']']),
                    Shape::Disc => glyph.brackets.or(Some(['(', ')'])),
                    _ => glyph.brackets,
                };
            }
        }
        let width =
            rows.iter().flatten().map(|glyph| glyph.sign.chars().count()).fold(1, usize::max);
        let cell = |Glyph { sign, brackets }: &Glyph| {
            let [open, close] = brackets.unwrap_or([' '; 2]);
            format!("{open}{sign:>width$}{close}")
        };
        let line =
            |row: &Vec<Glyph>| row.iter().map(cell).collect::<String>().trim_end().to_owned();
        let legend = (!legend.is_empty()).then(|| Vec::from_iter(legend).join(", "));
        rows.iter().map(line).chain(legend).collect::<Vec<_>>().join("\n")
    }
}

/// `None` for a bare outline, which shows what lies under it.
fn sign(Tile { look, piece, .. }: &Tile, legend: &mut BTreeSet<String>) -> Option<String> {
    if !look.label.is_empty() {
        return Some(printable(&look.label));
    } else if look.shape == Shape::Outline {
        return None;
    }
    let sign = piece.map_or_else(|| look.colour.sign(), |piece| letter(piece).into());
    if look.colour < Colour::Light {
        legend.insert(format!("{sign} {}", look.colour.name()));
    }
    Some(sign)
}
