//! Water sort. A pour moves the top colour of a tube, as much as fits, onto the same colour or into
//! an empty tube. It is won when each colour fills a tube of its own.

use std::fmt;

use levelmill::{Colour, Game, Invalid, Metric, Picture, Range, Rng, Shape, Tile, kit::Symmetry};
use serde::{Deserialize, Serialize};

const CAPACITY: usize = 4;
const MOST_COLOURS: u8 = 10;
const MOST_TUBES: usize = 14;

/// Colours from 1, the bottom first. 0 is air.
type Tube = [u8; CAPACITY];

#[derive(Clone, Serialize, Deserialize)]
pub struct WaterSort {
    tubes: Vec<Tube>,
}

#[derive(Clone, PartialEq, Serialize, Deserialize)]
pub struct Pour {
    from: usize,
    to: usize,
}

#[derive(Serialize, Deserialize)]
pub struct Settings {
    colours: Range,
    /// How many tubes start empty.
    spare: usize,
}

impl Default for Settings {
    fn default() -> Self {
        Self { colours: Range::new(3, 5), spare: 2 }
    }
}

impl fmt::Display for Pour {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}{}", letter(self.from), letter(self.to))
    }
}

fn letter(tube: usize) -> char {
    char::from(b'A' + tube as u8)
}

fn water(tube: &Tube) -> &[u8] {
    &tube[..tube.iter().take_while(|&&colour| colour != 0).count()]
}

/// The two tubes after a pour, if it is legal.
fn pour(mut from: Tube, mut to: Tube) -> Option<(Tube, Tube)> {
    let (top, filled) = (water(&from).len(), water(&to).len());
    let &colour = water(&from).last()?;
    let run = water(&from).iter().rev().take_while(|&&other| other == colour).count();
    let amount = run.min(CAPACITY - filled);
    if amount == 0 || water(&to).last().is_some_and(|&other| other != colour) {
        return None;
    }
    from[top - amount..top].fill(0);
    to[filled..filled + amount].fill(colour);
    Some((from, to))
}

fn require(holds: bool, key: &'static str, cause: &str) -> Result<(), Invalid> {
    if holds { Ok(()) } else { Err(Invalid::new(key, cause)) }
}

impl WaterSort {
    fn colours(&self) -> usize {
        self.tubes.iter().map(|tube| water(tube).len()).sum::<usize>() / CAPACITY
    }
}

impl Game for WaterSort {
    const NAME: &'static str = "water-sort";
    const STARTER: Option<&'static str> = Some(include_str!("starter.toml"));
    const HOW_TO_PLAY: &'static str = "Tap a tube and then another to pour. Water goes onto its own colour, or into an empty tube. Give each colour a tube of its own.";
    const DEPTH_UNIT: [&'static str; 2] = ["pour", "pours"];
    const METRICS: &'static [Metric] = &[Metric::new("colours", "colours of water")];

    type State = Vec<Tube>;
    type Move = Pour;
    type Settings = Settings;

    fn start(&self) -> Vec<Tube> {
        self.tubes.clone()
    }

    fn moves(&self, tubes: &Vec<Tube>) -> Vec<(Pour, Vec<Tube>)> {
        let pairs = (0..tubes.len()).flat_map(|from| (0..tubes.len()).map(move |to| (from, to)));
        let poured = |(from, to)| {
            let (source, target) = pour(tubes[from], tubes[to])?;
            let mut next = tubes.clone();
            (next[from], next[to]) = (source, target);
            Some((Pour { from, to }, next))
        };
        pairs.filter(|(from, to)| from != to).filter_map(poured).collect()
    }

    fn is_won(&self, tubes: &Vec<Tube>) -> bool {
        tubes.iter().all(|tube| *tube == [tube[0]; CAPACITY])
    }

    fn random(settings: &Settings, rng: &mut Rng) -> Option<Self> {
        let colours = 1..=settings.colours.draw(rng) as u8;
        let mut all: Vec<u8> = colours.flat_map(|colour| [colour; CAPACITY]).collect();
        rng.shuffle(&mut all);
        all.resize(all.len() + settings.spare * CAPACITY, 0);
        Some(Self { tubes: all.as_chunks().0.to_vec() })
    }

    /// Each tube is one piece, with its letter under it. More than six stand in two rows.
    fn picture(&self, tubes: &Vec<Tube>) -> Picture {
        let across = if tubes.len() > 6 { tubes.len().div_ceil(2) } else { tubes.len() };
        let mut picture =
            Picture::new(2 * across - 1, tubes.len().div_ceil(across) * (CAPACITY + 2) - 1);
        for (number, tube) in tubes.iter().enumerate() {
            let (x, top) = (number % across * 2, number / across * (CAPACITY + 2));
            let mut add = |tile: Tile| picture.add(tile.piece(number));
            add(Tile::new(Shape::Outline, Colour::Dark, (x, top)).size(1, CAPACITY));
            add(Tile::new(Shape::Disc, Colour::Light, (x, top + CAPACITY)).label(letter(number)));
            for (&colour, y) in water(tube).iter().zip((top..top + CAPACITY).rev()) {
                add(Tile::new(Shape::Block, Colour::nth(usize::from(colour) - 1), (x, y))
                    .label(colour));
            }
        }
        picture
    }

    fn validate(&self) -> Result<(), Invalid> {
        require((1..=MOST_TUBES).contains(&self.tubes.len()), "tubes", "there are 1 to 14")?;
        let all = self.tubes.as_flattened();
        let fills_a_tube =
            |colour| all.iter().filter(|&&other| other == colour).count() == CAPACITY;
        let is_sound =
            |&colour: &u8| colour == 0 || (colour <= MOST_COLOURS && fills_a_tube(colour));
        require(all.iter().all(is_sound), "tubes", "a colour is 1 to 10, and comes four times")?;
        let has_settled = |tube: &Tube| tube[water(tube).len()..].iter().all(|&air| air == 0);
        require(self.tubes.iter().all(has_settled), "tubes", "water stands on air")
    }

    fn validate_settings(&Settings { colours, spare }: &Settings) -> Result<(), Invalid> {
        require(
            colours.min >= 2 && colours.max <= MOST_COLOURS.into(),
            "colours",
            "there are 2 to 10",
        )?;
        require((1..=4).contains(&spare), "spare", "1 to 4 tubes start empty")
    }

    fn check(&self, settings: &Settings) -> Result<(), Invalid> {
        require(
            settings.colours.contains(self.colours() as u64),
            "colours",
            "it has more or fewer",
        )?;
        require(
            self.tubes.len() == self.colours() + settings.spare,
            "spare",
            "it has more or fewer tubes",
        )
    }

    /// Every run of colour has to be poured, but for one of each colour that is at a bottom.
    fn lower_bound(&self, tubes: &Vec<Tube>) -> u32 {
        let runs = tubes.iter().flat_map(|tube| water(tube).chunk_by(u8::eq)).count() as u32;
        let bottoms = tubes.iter().fold(0u32, |seen, tube| seen | 1 << tube[0]) >> 1;
        runs - bottoms.count_ones()
    }

    fn normalise(&self, mut tubes: Vec<Tube>) -> Vec<Tube> {
        tubes.sort_unstable();
        tubes
    }

    fn measure(&self, metric: &str, _: &[Pour]) -> Option<u64> {
        (metric == "colours").then(|| self.colours() as u64)
    }

    /// One for each tube with water. Neither its place nor the names of the colours may count, so a
    /// colour goes by the heights that it has in all tubes, and by where this tube first has it.
    fn features(&self, _: Symmetry) -> Vec<u64> {
        let mut heights = [0u64; MOST_COLOURS as usize + 1];
        for (at, &colour) in self.tubes.as_flattened().iter().enumerate() {
            heights[usize::from(colour)] += 1 << (3 * (at % CAPACITY));
        }
        let feature = |tube: &Tube| {
            water(tube).iter().fold(0, |all, &colour| {
                let first = tube.iter().take_while(|&&other| other != colour).count() as u64;
                all << 14 | heights[usize::from(colour)] << 2 | first
            })
        };
        self.tubes.iter().filter(|tube| tube[0] != 0).map(feature).collect()
    }

    /// The features are blind to these. One of each kind is listed, so that the contract checks it.
    fn symmetries(&self) -> Vec<Self> {
        let next = |colour: u8| if colour == 0 { 0 } else { colour % MOST_COLOURS + 1 };
        let recoloured = self.tubes.iter().map(|tube| tube.map(next)).collect();
        vec![Self { tubes: recoloured }, Self { tubes: self.tubes.iter().rev().copied().collect() }]
    }
}
