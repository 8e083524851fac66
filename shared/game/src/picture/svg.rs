//! Tiles as SVG.

use levelmill_family::svg::{GROUND, INK, ROUND_LINES, Svg};
use levelmill_kit::text::printable;

use super::{Area, Cell, Colour, Picture, Shape, Tile, letter};

const CELL: usize = Picture::CELL;
const MARGIN: i32 = 10;

impl Colour {
    /// The fill, its darker edge, and the colour of text on it.
    fn paints(self) -> [&'static str; 3] {
        const WHITE: &str = "#fff";
        match self {
            Self::Red => ["#e4572e", "#a93a1b", WHITE],
            Self::Blue => ["#3f7cc0", "#295587", WHITE],
            Self::Yellow => ["#f3c64b", "#b98f1f", INK],
            Self::Green => ["#3e9256", "#28643a", WHITE],
            Self::Violet => ["#8a63b8", "#5f4085", WHITE],
            Self::Orange => ["#f59e42", "#b86c1b", INK],
            Self::Teal => ["#5cc8c8", "#2f8f8f", INK],
            Self::Pink => ["#f2a0c0", "#bd6588", INK],
            Self::Lime => ["#b5d35a", "#7f9a2e", INK],
            Self::Wood => ["#9c6b45", "#6b462a", WHITE],
            Self::Light => ["#e6dece", "#c2b79f", INK],
            Self::Dark => ["#55515f", INK, WHITE],
        }
    }
}

impl Picture {
    /// The picture as one `<svg>` element.
    pub fn svg(&self) -> String {
        let [width, height] =
            [self.width, self.height].map(|side| (side * CELL) as i32 + 2 * MARGIN);
        let text = r#"font-size="19" font-weight="600" text-anchor="middle" stroke-width="2""#;
        let mut svg = Svg::new([-MARGIN, -MARGIN, width, height], &format!("{ROUND_LINES} {text}"));
        write!(
            svg,
            r#"<rect x="-{MARGIN}" y="-{MARGIN}" width="{width}" height="{height}" rx="10" fill="{GROUND}"/>"#
        );
        let mut undrawn = self.pieces();
        for tile in &self.tiles {
            match tile.piece {
                None => draw(&mut svg, tile, (0, 0), &tile.look.label),
                Some(piece) => undrawn
                    .remove(&piece)
                    .into_iter()
                    .for_each(|area| self.draw_piece(&mut svg, piece, area)),
            }
        }
        svg.finish()
    }

    /// The page animates a piece's transform, so its tiles are drawn from its own corner.
    fn draw_piece(&self, svg: &mut Svg, piece: usize, area: Area) {
        let (x, y) = (area.x * CELL, area.y * CELL);
        write!(svg, r#"<g data-piece="{piece}" transform="translate({x} {y})">"#);
        let is_unlabelled = self.tiles_of(piece).all(|tile| tile.look.label.is_empty());
        let mut name = is_unlabelled.then(|| letter(piece).to_string());
        for tile in self.tiles_of(piece) {
            draw(svg, tile, area.corner(), name.take().as_ref().unwrap_or(&tile.look.label));
        }
        write!(svg, "</g>");
    }
}

fn draw(svg: &mut Svg, tile: &Tile, origin: Cell, label: &str) {
    let [fill, edge, mut ink] = tile.look.colour.paints();
    let [x, y, width, height] =
        [tile.area.x - origin.0, tile.area.y - origin.1, tile.area.width, tile.area.height]
            .map(|it| it * CELL);
    let (inset, radius) = match tile.look.shape {
        Shape::Flat => (0, 0),
        Shape::Block => (3, 6),
        Shape::Disc => (6, width.min(height) / 2),
        Shape::Outline => (0, 8),
    };
    let [left, top] = [x + inset, y + inset];
    let [wide, high] = [width, height].map(|length| length.saturating_sub(2 * inset));
    write!(svg, r#"<rect x="{left}" y="{top}" width="{wide}" height="{high}" "#);
    match tile.look.shape {
        // Without this, neighbours show a seam at most sizes.
        Shape::Flat => write!(svg, r#"fill="{fill}" shape-rendering="crispEdges"/>"#),
        Shape::Outline => {
            ink = INK;
            // A fill that cannot be seen still takes a tap.
            write!(svg, r#"rx="{radius}" fill="transparent" stroke="{fill}" stroke-width="3"/>"#);
        }
        _ => write!(svg, r#"rx="{radius}" fill="{fill}" stroke="{edge}"/>"#),
    }
    if !label.is_empty() {
        let label =
            printable(label).replace('&', "&amp;").replace('<', "&lt;").replace('>', "&gt;");
        let (x, y) = (x + width / 2, y + height / 2 + 7);
        write!(svg, r#"<text x="{x}" y="{y}" fill="{ink}">{label}</text>"#);
    }
}
