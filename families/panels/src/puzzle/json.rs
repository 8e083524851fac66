//! The JSON form of a box, and the checks that make it a valid one.

use levelmill_kit::grid::Cells;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::{Axis, Form, Groove, LID, MOST_PANELS, Panel, Pin, Puzzle, SIDES};

/// A sliding puzzle box. Coordinates start at 0; x runs right and y down.
#[derive(Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
#[schemars(rename = "PanelsPuzzle")]
pub struct LoosePuzzle {
    width: i64,
    height: i64,
    /// Fixed cells, as [x, y].
    #[serde(default)]
    walls: Vec<[i64; 2]>,
    /// Panel 0 is the lid. The box is open when it stands at the right side.
    panels: Vec<LoosePanel>,
}

#[derive(Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
#[schemars(rename = "Panel")]
struct LoosePanel {
    axis: Axis,
    w: i64,
    h: i64,
    x: i64,
    y: i64,
    /// The first and the last stop of its coordinate on its axis. Left out, the whole board.
    groove: Option<[i64; 2]>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pin: Option<LoosePin>,
}

/// The panel moves only while the panel `key` stands on the stop `ring`.
#[derive(Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
#[schemars(rename = "Pin")]
struct LoosePin {
    key: i64,
    ring: i64,
}

impl From<Puzzle> for LoosePuzzle {
    fn from(puzzle: Puzzle) -> Self {
        let loosen = |panel: &Panel| {
            let ((w, h), (x, y)) = (panel.form.size(), panel.corner(panel.stop));
            let [w, h, x, y] = [w, h, x, y].map(i64::from);
            let groove = Some([panel.groove.first.into(), panel.groove.last.into()]);
            let pin = panel.pin.map(|pin| LoosePin { key: pin.key as i64, ring: pin.ring.into() });
            LoosePanel { axis: panel.form.axis, w, h, x, y, groove, pin }
        };
        Self {
            width: puzzle.width.into(),
            height: puzzle.height.into(),
            walls: puzzle.walls.iter().map(|(x, y)| [x.into(), y.into()]).collect(),
            panels: puzzle.panels.iter().map(loosen).collect(),
        }
    }
}

/// The number, if it lies in `0..=most`.
fn up_to(number: i64, most: Option<u8>) -> Option<u8> {
    u8::try_from(number).ok().filter(|&number| Some(number) <= most)
}

impl TryFrom<LoosePuzzle> for Puzzle {
    type Error = String;

    fn try_from(loose: LoosePuzzle) -> Result<Self, String> {
        let side = |side| u8::try_from(side).ok().filter(|side| SIDES.contains(side));
        let (Some(width), Some(height)) = (side(loose.width), side(loose.height)) else {
            let (width, height) = (loose.width, loose.height);
            return Err(format!("the board is {width}×{height}, and must be 3×3 to 8×8"));
        };
        if !(1..=MOST_PANELS).contains(&loose.panels.len()) {
            let count = loose.panels.len();
            return Err(format!("it has {count} panels, and a box has 1 to {MOST_PANELS}"));
        }
        let mut puzzle = Self { width, height, walls: Cells::NONE, panels: Vec::new() };
        for &[x, y] in &loose.walls {
            let cell = up_to(x, Some(width - 1)).zip(up_to(y, Some(height - 1)));
            let (x, y) = cell.ok_or_else(|| format!("the wall at ({x}, {y}) is off the board"))?;
            puzzle.walls |= Cells::at(x, y);
        }
        let placed = loose.panels.iter().map(|panel| panel.place(&puzzle));
        puzzle.panels = all_or_every_defect(placed)?;
        let pins = loose.panels.iter().map(|panel| panel.pin.as_ref().map(|pin| pin.fit(&puzzle)));
        let pins = all_or_every_defect(pins.map(Option::transpose))?;
        for (panel, pin) in puzzle.panels.iter_mut().zip(pins) {
            panel.pin = pin;
        }
        all_or_every_defect((0..puzzle.panels.len()).map(|panel| belongs(&puzzle, panel)))?;
        Ok(puzzle)
    }
}

fn all_or_every_defect<T>(
    panels: impl Iterator<Item = Result<T, String>>,
) -> Result<Vec<T>, String> {
    let (mut all, mut defects) = (Vec::new(), Vec::new());
    for (index, result) in panels.enumerate() {
        match result {
            Ok(item) => all.push(item),
            Err(defect) => defects.push(format!("panel {index} {defect}")),
        }
    }
    if defects.is_empty() { Ok(all) } else { Err(defects.join("; ")) }
}

impl LoosePanel {
    fn place(&self, board: &Puzzle) -> Result<Panel, String> {
        let &Self { axis, w, h, x, y, .. } = self;
        let form = Form::of(axis, w, h).ok_or_else(|| {
            format!(
                "is {w}×{h} on axis {}: a panel is 2, 3 or 4 cells in a line along its axis, \
                 or 2×2, 2×3 or 3×2",
                axis.letter()
            )
        })?;
        let (w, h) = form.size();
        let corner =
            up_to(x, board.width.checked_sub(w)).zip(up_to(y, board.height.checked_sub(h)));
        let (x, y) = corner.ok_or_else(|| format!("at ({x}, {y}) is off the board"))?;
        let mut panel = board.plain_panel(form, x, y);
        if let Some([first, last]) = self.groove {
            let most = panel.groove.last;
            let ends = up_to(first, Some(most)).zip(up_to(last, Some(most)));
            let defect = |cause| format!("has the groove [{first}, {last}], {cause}");
            let (first, last) =
                ends.ok_or_else(|| defect(format!("and the board has room for [0, {most}]")))?;
            panel.groove = Groove { first, last };
            if !panel.groove.contains(panel.stop) {
                return Err(defect(format!("and stands outside it, at {}", panel.stop)));
            }
        }
        Ok(panel)
    }
}

impl LoosePin {
    fn fit(&self, puzzle: &Puzzle) -> Result<Pin, String> {
        let &Self { key, ring } = self;
        let index = usize::try_from(key).ok().filter(|&key| key < puzzle.panels.len());
        let key = index.ok_or_else(|| format!("has the key {key}, and there is no such panel"))?;
        match u8::try_from(ring) {
            Ok(ring) if puzzle.panels[key].groove.contains(ring) => Ok(Pin { key, ring }),
            _ => Err(format!("has the ring {ring}, outside the groove of its key, panel {key}")),
        }
    }
}

/// Checks one panel against the rest of the box.
fn belongs(puzzle: &Puzzle, index: usize) -> Result<(), String> {
    let panel = &puzzle.panels[index];
    let cells = panel.cells(panel.stop);
    let earlier = &puzzle.panels[..index];
    if index == LID && panel.form != Form::LID {
        Err("is the lid, and must be 2×1 on axis x".into())
    } else if index == LID && panel.groove.last != puzzle.open_stop() {
        Err("is the lid, and its groove must reach the right side".into())
    } else if cells.meets(puzzle.walls) {
        Err("overlaps a wall".into())
    } else if let Some(other) = earlier.iter().position(|it| it.cells(it.stop).meets(cells)) {
        Err(format!("overlaps panel {other}"))
    } else if puzzle.keys_of(index).take(MOST_PANELS).any(|key| key == index) {
        Err("is in a loop of keys".into())
    } else {
        Ok(())
    }
}
