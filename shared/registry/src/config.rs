//! A chapter as its family sees it, resolved once and not for every unit and level.

use std::{any::Any, cell::RefCell, rc::Rc};

use levelmill_family::{
    Family,
    chapter::{Chapter, ChapterConfig, Defect, Requirements, read_keys},
};

/// More chapters than a thread takes turns on, and few enough to look through.
const REMEMBERED: usize = 64;

type Config<F> = Rc<ChapterConfig<<F as Family>::Settings>>;

/// Its type tells apart two families that share their type of settings.
struct Resolved<F: Family>(Config<F>);

thread_local! {
    /// The last used last. Each thread has its own, since a game's settings need not be `Send`.
    static RECENT: RefCell<Vec<(Requirements, Box<dyn Any>)>> = const { RefCell::new(Vec::new()) };
}

/// Chapters are known by what they ask for, because each unit brings its own copy.
pub(crate) fn config<F: Family>(chapter: &Chapter) -> Result<Config<F>, Vec<Defect>> {
    let asked = &chapter.requirements;
    if let Some(config) = recall::<F>(asked) {
        return Ok(config);
    }
    let mut config = chapter.config(read_keys(&asked.settings)?);
    let defects = if config.authored { Vec::new() } else { (F::ENGINE.resolve)(&mut config) };
    if !defects.is_empty() {
        return Err(defects);
    }
    let config = Rc::new(config);
    RECENT.with_borrow_mut(|recent| {
        if recent.len() == REMEMBERED {
            recent.remove(0);
        }
        recent.push((asked.clone(), Box::new(Resolved::<F>(config.clone()))));
    });
    Ok(config)
}

fn recall<F: Family>(asked: &Requirements) -> Option<Config<F>> {
    RECENT.with_borrow_mut(|recent| {
        let (at, config) =
            recent.iter().enumerate().rev().find_map(|(at, (known, resolved))| {
                let Resolved::<F>(config) = resolved.downcast_ref()?;
                (known == asked).then(|| (at, config.clone()))
            })?;
        recent[at..].rotate_left(1);
        Some(config)
    })
}

pub(crate) fn causes(defects: Vec<Defect>) -> String {
    defects.into_iter().map(|defect| defect.cause).collect::<Vec<_>>().join("; ")
}
