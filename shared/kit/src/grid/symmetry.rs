//! The mirrors and turns of a square.

/// One of the eight mirrors and turns of a square: up to two mirrors, and then perhaps a swap of
/// x and y.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Symmetry {
    /// Left and right change places.
    pub mirror_x: bool,
    /// Top and bottom change places.
    pub mirror_y: bool,
    /// Rows become columns.
    pub transpose: bool,
}

impl Symmetry {
    /// All eight. The first changes nothing.
    pub fn all() -> impl Iterator<Item = Self> + Clone {
        (0..8).map(|n| Self { mirror_x: n & 1 != 0, mirror_y: n & 2 != 0, transpose: n & 4 != 0 })
    }

    /// The image of a step, or of a point with the origin fixed.
    #[inline]
    pub const fn offset(self, (x, y): (i32, i32)) -> (i32, i32) {
        let (x, y) = (if self.mirror_x { -x } else { x }, if self.mirror_y { -y } else { y });
        if self.transpose { (y, x) } else { (x, y) }
    }

    /// The image of `[x, y, width, height]` on a board of this width and height.
    #[inline]
    pub const fn rectangle(self, [x, y, w, h]: [i32; 4], (width, height): (i32, i32)) -> [i32; 4] {
        let x = if self.mirror_x { width - x - w } else { x };
        let y = if self.mirror_y { height - y - h } else { y };
        if self.transpose { [y, x, h, w] } else { [x, y, w, h] }
    }
}

#[cfg(test)]
mod tests {
    use std::collections::BTreeSet;

    use super::*;

    #[test]
    fn the_eight_differ_and_move_cells_as_they_move_steps() {
        let images: BTreeSet<_> = Symmetry::all().map(|it| it.offset((1, 2))).collect();
        assert_eq!(images.len(), 8);
        for symmetry in Symmetry::all() {
            let [from, to] = [[0, 0, 1, 1], [1, 2, 1, 1]].map(|it| symmetry.rectangle(it, (4, 5)));
            assert_eq!((to[0] - from[0], to[1] - from[1]), symmetry.offset((1, 2)));
        }
    }
}
