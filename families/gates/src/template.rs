//! A designer's sketch of a board, and whether a board keeps to it.

use levelmill_family::chapter::{
    ChapterConfig, Defect,
    template::{dedented, surplus_defect, template_defect},
};
use levelmill_kit::{grid::Cells, range::Range};

use crate::{
    core::Board,
    formats,
    grid::{Colour, Rect, Side},
    mechanic::Mechanic,
    puzzle::{Brick, Gate, Setup},
    settings::{Resolved, Settings},
};

#[derive(Clone, Debug, PartialEq)]
pub struct Template {
    /// What is drawn.
    pub setup: Setup,
    /// The `?` cells of the board.
    pub open: Cells,
    /// Those of the frame: for each side, a bit for each column or row.
    border: [u8; 4],
}

fn corner(rect: Rect) -> (i8, i8) {
    (rect.x, rect.y)
}

impl Template {
    fn read(text: &str) -> Result<Self, Defect> {
        let (setup, marks) = formats::read_template(text).map_err(|error| {
            template_defect(format!("line {}: {}", error.line, error.cause), "correct the template")
        })?;
        if setup.width.min(setup.height) < 3 {
            let cause = format!("it is {}×{}", setup.width, setup.height);
            return Err(template_defect(cause, "give it 3 to 8 columns and rows"));
        }
        let (mut open, mut border) = (Cells::NONE, [0; 4]);
        for [x, y] in marks {
            match (x, y) {
                (x, -1) => border[Side::Top as usize] |= 1 << x,
                (-1, y) => border[Side::Left as usize] |= 1 << y,
                (x, y) if y == setup.height as i8 => border[Side::Bottom as usize] |= 1 << x,
                (x, y) if x == setup.width as i8 => border[Side::Right as usize] |= 1 << y,
                (x, y) => open |= Cells::at(x as u8, y as u8),
            }
        }
        Ok(Self { setup, open, border })
    }

    /// Whether a gate lies wholly on `?` cells of the frame.
    pub fn has_room_for(&self, gate: &Gate) -> bool {
        let cells = ((1u32 << gate.length) - 1) << gate.at;
        cells & !u32::from(self.border[gate.side as usize]) == 0
    }

    /// The colours of what is drawn.
    pub fn colours(&self) -> Vec<Colour> {
        let Setup { bricks, gates, .. } = &self.setup;
        let is_drawn = |colour: &Colour| {
            bricks.iter().any(|it| it.colour == *colour)
                || gates.iter().any(|it| it.colours.contains(colour))
        };
        Colour::ALL.into_iter().filter(is_drawn).collect()
    }

    /// A cell where a board of the template's size differs from it. The search may add a mechanic to
    /// a brick or a gate that is drawn without it.
    pub fn departure(&self, setup: &Setup) -> Option<(i8, i8)> {
        let drawn = &self.setup;
        let keeps_gate = |drawn: &Gate, own: &Gate| {
            (own.side, own.at, own.length) == (drawn.side, drawn.at, drawn.length)
                && (own.colours == drawn.colours
                    || !drawn.is_cycling() && own.colours[0] == drawn.colours[0])
                && (own.key == drawn.key || drawn.key.is_none())
                && (own.timer == drawn.timer || drawn.timer.is_none())
        };
        let lost =
            drawn.gates.iter().filter(|it| !setup.gates.iter().any(|own| keeps_gate(it, own)));
        let stray = setup.gates.iter().filter(|own| {
            !self.has_room_for(own) && !drawn.gates.iter().any(|it| keeps_gate(it, own))
        });
        let keeps_brick = |number: usize, drawn: Brick| {
            let own = setup.bricks.get(number);
            own.is_some_and(|&own| {
                own == Brick { ice: if drawn.ice == 0 { own.ice } else { drawn.ice }, ..drawn }
            })
        };
        let changed = (0..).zip(&drawn.bricks).filter(|&(number, &it)| !keeps_brick(number, it));
        let added = setup.bricks.iter().skip(drawn.bricks.len());
        let filled =
            added.fold(setup.wall_cells() & !drawn.wall_cells(), |all, it| all | it.rect().cells());
        let cells = filled & !self.open | drawn.wall_cells() & !setup.wall_cells();
        (lost.chain(stray).map(|gate| corner(setup.gate_rect(gate))))
            .chain(changed.map(|(_, brick)| corner(brick.rect())))
            .chain(cells.iter().map(|(x, y)| (x as i8, y as i8)))
            .next()
    }

    /// A drawn brick that could not leave even if every `?` of the frame were its gate.
    fn walled_in(&self) -> Option<Brick> {
        self.setup.bricks.iter().copied().find(|&brick| {
            let plain = |side, at, length, colours| Gate {
                side,
                at,
                length,
                colours,
                key: None,
                timer: None,
            };
            let stretches = Side::ALL.into_iter().flat_map(|side| {
                (0..8).map(move |at| {
                    let length = (self.border[side as usize] >> at).trailing_ones() as u8;
                    plain(side, at, length, vec![brick.colour])
                })
            });
            let drawn = self
                .setup
                .gates
                .iter()
                .map(|it| plain(it.side, it.at, it.length, it.colours.clone()));
            let alone = Setup {
                bricks: vec![brick],
                gates: drawn.chain(stretches).collect(),
                ..self.setup.clone()
            };
            Board::new(&alone).walled_in().is_some()
        })
    }
}

/// Reads the template, and makes the other keys agree with it.
pub fn resolve(config: &mut ChapterConfig<Settings>) -> Result<(), Defect> {
    let Some(text) = config.settings.template.as_deref().map(dedented) else { return Ok(()) };
    let mut template = Template::read(&text)?;
    let drawn = &mut template.setup;
    if let Some(symmetry) = config.settings.symmetry {
        let walls =
            symmetry.complete(drawn.wall_cells(), template.open, (drawn.width, drawn.height))?;
        drawn.walls = walls.iter().map(<[u8; 2]>::from).collect();
        template.open = template.open & !walls;
    }
    config.settings.size = Some([drawn.width, drawn.height]);
    if let Some(brick) = template.walled_in() {
        let cause =
            format!("the brick at {:?} can reach no gate that would take it", corner(brick.rect()));
        return Err(template_defect(cause, "draw a gate for it, or write `?` in the frame"));
    }
    fit_counts(config, &template)?;
    (config.settings.template, config.settings.drawn) = (Some(text), Some(template));
    Ok(())
}

type Key = fn(&mut Settings) -> &mut Option<Range>;

/// Counts include what is drawn. Later defaults follow from earlier ones.
fn fit_counts(config: &mut ChapterConfig<Settings>, template: &Template) -> Result<(), Defect> {
    let (drawn, open) = (&template.setup, u64::from(template.open.count()));
    let border = template.border.iter().map(|side| u64::from(side.count_ones())).sum::<u64>();
    let [bricks, gates, walls] =
        [drawn.bricks.len(), drawn.gates.len(), drawn.walls.len()].map(|it| it as u64);
    let colours = template.colours().len() as u64;
    let mut fit =
        |name: &str, key: Key, usual: &dyn Fn(&Resolved) -> Range, least: u64, most: u64| {
            let usual = usual(&Resolved::of(config));
            let given = key(&mut config.settings);
            let asked =
                given.unwrap_or(Range::new(usual.min.min(most.max(1)), usual.max.max(least)));
            surplus_defect(name, least, asked).map_or(Ok(()), Err)?;
            if asked.min.max(least) > most {
                let cause =
                    format!("it has room for {most} {name}, and needs {}", asked.min.max(least));
                return Err(template_defect(cause, "write more `?`, on the board or in the frame"));
            }
            *given = Some(Range::new(asked.min.max(least), asked.max.min(most)));
            Ok(())
        };
    let keys: [Key; 5] = [
        |it| &mut it.locks,
        |it| &mut it.ice,
        |it| &mut it.generators,
        |it| &mut it.cycling_gates,
        |it| &mut it.timed_gates,
    ];
    for (kind, key) in Mechanic::ALL.into_iter().zip(keys) {
        fit(kind.key(), key, &|it| it.count(kind), kind.count(drawn) as u64, u64::MAX)?;
    }
    // Each colour that only a gate has needs a brick.
    let needed = bricks + colours - u64::from(drawn.colour_count());
    fit("bricks", |it| &mut it.bricks, &|it| it.bricks, needed, bricks + open)?;
    fit("colours", |it| &mut it.colours, &|it| it.colours, colours, (colours + border).max(1))?;
    fit("gates", |it| &mut it.gates, &|it| it.gates, gates, gates + border)?;
    fit("walls", |it| &mut it.walls, &|_| Range::new(0, walls + open / 4), walls, walls + open)
}
