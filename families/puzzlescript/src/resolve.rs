//! Reads a chapter's game, and refuses a chapter that no level can meet.

use std::sync::Arc;

use levelmill_family::chapter::{
    ChapterConfig, Defect,
    template::{dedented, surplus_defect},
};
use levelmill_kit::{
    json::to_text,
    range::Range,
    text::{count, printable, shortened},
};

use crate::{
    core::Reach,
    language::{Commands, Game, Grid, Mistake, Names, Selector, Source},
    metrics::{CELLS, CHANGES, STATES},
    settings::{Brief, COUNTS, Count, GAME, MUST_MATTER, Mattering, SIDES, Settings},
    style::Style,
    template::Template,
};

/// Each puzzle carries its game, and nine of them have to fit in the outcome of a unit.
const MOST_GAME_BYTES: usize = 96 << 10;
const MOST_LISTED: usize = 32;

pub fn resolve(config: &mut ChapterConfig<Settings>) -> Vec<Defect> {
    let settings = &mut config.settings;
    settings.polish = settings.polish.filter(|&polish| !polish);
    settings.template = settings.template.as_deref().map(dedented);
    match brief(settings) {
        Ok(brief) => settings.brief = Some(brief),
        Err(defect) => return vec![defect],
    }
    let cells =
        settings.size.map(|[width, height]| (CELLS, Range::exactly((width * height).into())));
    let possible = [
        (CHANGES, Range::new(0, config.depth.max)),
        (STATES, Range::new(config.depth.min, config.max_states)),
    ];
    let mut defects = config.out_of_reach(possible.into_iter().chain(cells));
    if config.minimal && config.settings.idle_objects > 0 {
        let fix = "leave out `idle_objects` or `minimal`";
        defects.push(Defect::new("idle_objects", "a minimal level has no idle objects", fix));
    }
    if config.depth.min > config.max_states {
        let cause = format!("a level of depth {} has more states than that", config.depth.min);
        defects.push(Defect::new("max_states", cause, "raise `max_states`"));
    }
    defects
}

fn brief(settings: &mut Settings) -> Result<Brief, Defect> {
    let (game, levels) = read_game(settings.game.as_deref())?;
    let start = settings.start_from.map(|number| own_level(&game, &levels, number)).transpose()?;
    // The level to start from has the first theme, however late in the game it comes.
    let style = Style::learn(&game, &Vec::from_iter(start.iter().chain(&levels).cloned()));
    if style.themes.is_empty() {
        let fix = "draw one or two in its LEVELS: their size, walls and objects are what the search goes by";
        return Err(Defect::new(GAME, "the game has no level with a player to learn from", fix));
    }
    let template =
        settings.template.as_deref().map(|text| Template::read(text, &game)).transpose()?;
    settle_size(settings, template.as_ref(), start.as_ref())?;
    let mut brief = Brief {
        counts: counts(settings, &game, template.as_ref())?,
        objects_that_matter: Vec::new(),
        rules_that_matter: Vec::new(),
        game,
        style,
        template,
        start,
    };
    too_many(MUST_MATTER, settings.must_matter.len())?;
    settings.must_matter.iter().try_for_each(|entry| add_mattering(&mut brief, entry))?;
    Ok(brief)
}

fn read_game(text: Option<&str>) -> Result<(Arc<Game>, Vec<Grid>), Defect> {
    let missing = || {
        Defect::new(GAME, "the chapter has no `game`", "add one, such as `game = \"my-game.txt\"`")
    };
    let wrong = |mistake: Mistake| {
        Defect::new(GAME, format!("in the game, {mistake}"), "correct the game's source")
    };
    let source = Source::read(text.ok_or_else(missing)?).map_err(wrong)?;
    let game = Game::of(&source.head()).map_err(wrong)?;
    let levels = source.levels(&game).map(|level| level.map(|(_, grid)| grid));
    let levels = levels.collect::<Result<_, _>>().map_err(wrong)?;
    if to_text(&game.text).len() > MOST_GAME_BYTES {
        let cause =
            format!("the game has more than {} KiB above its LEVELS", MOST_GAME_BYTES >> 10);
        return Err(Defect::new(
            GAME,
            cause,
            "take out comments, sounds or objects that these levels do without",
        ));
    } else if game.conditions.is_empty() && !game.rules().any(|it| it.commands.has(Commands::WIN)) {
        let fix = "give it WINCONDITIONS, or a rule that ends in `win`";
        return Err(Defect::new(GAME, "the game cannot be won", fix));
    }
    Ok((game, levels))
}

fn own_level(game: &Game, levels: &[Grid], number: u32) -> Result<Grid, Defect> {
    let wrong = |cause: String| {
        Defect::new("start_from", cause, "count the levels from 1, without the messages")
    };
    let level = (number as usize).checked_sub(1).and_then(|at| levels.get(at));
    let level = level.ok_or_else(|| {
        wrong(format!("the game has {}, and no level {number}", count(levels.len(), "level")))
    })?;
    if !level.tiles.iter().any(|&tile| game.has(tile, &game.player)) {
        return Err(wrong(format!("level {number} has no player")));
    }
    Ok(level.clone())
}

fn settle_size(
    settings: &mut Settings,
    template: Option<&Template>,
    start: Option<&Grid>,
) -> Result<(), Defect> {
    if let Some(template) = template {
        settings.size = Some([template.width as u32, template.height() as u32]);
    }
    let Some([width, height]) = settings.size else { return Ok(()) };
    if !SIDES.contains(width.into()) || !SIDES.contains(height.into()) {
        let cause = format!("a board cannot be {width}×{height}");
        return Err(Defect::new("size", cause, format!("keep each side within {SIDES}")));
    }
    if start.is_some_and(|it| {
        template.is_some() || [it.width, it.height] != [width as usize, height as usize]
    }) {
        let cause = "a level to start from brings its own board";
        return Err(Defect::new(
            "start_from",
            cause,
            "leave out `size` and `template`, or `start_from`",
        ));
    }
    Ok(())
}

fn too_many(key: &str, entries: usize) -> Result<(), Defect> {
    let defect =
        || Defect::new(key, format!("`{key}` has more than {MOST_LISTED} entries"), "list fewer");
    if entries > MOST_LISTED { Err(defect()) } else { Ok(()) }
}

/// An object or a property. If levels are to have it, some symbol has to.
fn named(game: &Game, key: &str, name: &str, is_wanted: bool) -> Result<Selector, Defect> {
    let shown = printable(&shortened(name));
    let Some(selector) = game.names.get(name).map(|it| it.selector()) else {
        let objects = Vec::from_iter(game.looks.iter().map(|look| look.name.as_str()));
        let fix = shortened(&format!("the game has {}", objects.join(", ")));
        return Err(Defect::new(key, Names::unknown(&shown), fix));
    };
    if is_wanted && !game.tile_ids().any(|tile| game.has(tile, &selector)) {
        let cause = format!("no symbol of the game's LEGEND places `{shown}`");
        return Err(Defect::new(key, cause, "give it one, of a single character"));
    }
    Ok(selector)
}

fn counts(
    settings: &Settings,
    game: &Game,
    template: Option<&Template>,
) -> Result<Vec<Count>, Defect> {
    too_many(COUNTS, settings.counts.len())?;
    let count = |(name, &range): (&String, &Range)| {
        let count = Count::new(game, name, &named(game, COUNTS, name, range.min > 0)?, range);
        let cells = template.iter().flat_map(|it| &it.cells).flatten();
        let drawn = cells.filter(|tile| count.tiles.contains(tile)).count();
        let room =
            settings.size.map_or(SIDES.max * SIDES.max, |[width, height]| (width * height).into());
        if range.min > room {
            let cause = format!("{} of `{name}` do not fit on the board", range.min);
            return Err(Defect::new(COUNTS, cause, "ask for fewer, or for a larger `size`"));
        }
        surplus_defect(COUNTS, drawn as u64, range).map_or(Ok(count), Err)
    };
    settings.counts.iter().map(count).collect()
}

fn add_mattering(brief: &mut Brief, entry: &Mattering) -> Result<(), Defect> {
    let game = &brief.game;
    let line = match entry {
        Mattering::Object(name) => {
            brief.objects_that_matter.push((name.clone(), named(game, MUST_MATTER, name, true)?));
            return Ok(());
        }
        Mattering::Rule(line) => *line as usize,
    };
    let Some(nearest) = game.rules().map(|rule| rule.line).min_by_key(|it| it.abs_diff(line))
    else {
        return Err(Defect::new(MUST_MATTER, "the game has no rules", "name objects instead"));
    };
    let placed = game.tiles.iter().flat_map(|tile| tile.objects.iter().copied());
    let reach = Reach::new(game, placed, None);
    if nearest != line {
        let fix = format!("the nearest is on line {nearest}");
        return Err(Defect::new(MUST_MATTER, format!("line {line} of the game has no rule"), fix));
    } else if !game.rules().any(|rule| rule.line == line && reach.is_viable(rule)) {
        let cause = format!("the rule on line {line} needs objects that no level can have");
        return Err(Defect::new(MUST_MATTER, cause, "give them symbols in the LEGEND"));
    }
    brief.rules_that_matter.push(line);
    Ok(())
}
