//! The chapter keys, and their defaults.

use levelmill_kit::range::Range;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::{
    space::{self, Point},
    template::Template,
    voxels::Voxels,
};

#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub struct Settings {
    /// The box's width, height and layers, each from 3 to 8.
    #[schemars(length(equal = 3))]
    pub size: Vec<u32>,
    /// How many pieces, from 2 to 9.
    pub pieces: Range,
    /// How many voxels of the box are empty. Left out, any number.
    pub holes: Option<Range>,
    /// The fewest voxels in a piece. Left out, a third of the puzzle's average piece.
    pub min_piece: Option<u32>,
    /// Every piece must print without support.
    pub printable: bool,
    /// No hole may show from outside. Left out, `true` with a template and else `false`.
    pub closed_skin: Option<bool>,
    /// `false` skips polishing, for speed: puzzles then come out pitted, with few side branches.
    pub polish: Option<bool>,
    /// Layers as text, with `?` in each voxel that the search may fill. It replaces `size`.
    pub template: Option<String>,
    /// The template, once the settings are resolved.
    #[serde(skip)]
    pub drawn: Option<Template>,
}

impl Default for Settings {
    fn default() -> Self {
        let pieces = Range::new(3, 4);
        Self {
            size: vec![4; 3],
            pieces,
            holes: None,
            min_piece: None,
            printable: false,
            closed_skin: None,
            polish: None,
            template: None,
            drawn: None,
        }
    }
}

impl Settings {
    pub fn size(&self) -> Point {
        std::array::from_fn(|axis| self.size.get(axis).map_or(0, |&side| side as i32))
    }

    pub fn holes(&self) -> Range {
        self.holes.unwrap_or(Range::new(0, space::volume(self.size()).into()))
    }

    pub fn is_closed(&self) -> bool {
        self.closed_skin.unwrap_or(self.template.is_some())
    }

    /// The voxels that a piece may have.
    pub fn shape(&self) -> Voxels {
        self.drawn.as_ref().map_or_else(|| Voxels::filling(self.size()), Template::shape)
    }

    /// The voxels that the search may change.
    pub fn open_voxels(&self) -> Voxels {
        self.drawn.as_ref().map_or_else(|| self.shape(), |template| template.open)
    }

    /// The voxels that may be holes or not as the search likes.
    pub fn hollowable(&self) -> Voxels {
        let open = self.open_voxels();
        if self.is_closed() { open - self.shape().skin() } else { open }
    }

    /// The fewest voxels in a piece, for a puzzle with this many pieces and voxels.
    pub fn least_piece(&self, pieces: usize, voxels: u32) -> u32 {
        self.min_piece.unwrap_or_else(|| voxels.div_ceil(3 * pieces as u32)).max(1)
    }
}
