//! A family behind a trait object. Dispatch happens once per unit or puzzle, never in a hot loop.

use std::{any::Any, marker::PhantomData, sync::Arc};

use schemars::{JsonSchema, Schema, SchemaGenerator};
use serde_json::{Map, Value};

use super::{About, AnyPuzzle, Brief, Defect, Export, Family, Formats, Held, Reading};
use crate::{
    json::Json,
    play::Play,
    search::{Goal, Order, Outcome, Quest, Watch},
    spec::{Chapter, read_keys},
};

pub trait AnyFamily: Send + Sync {
    fn about(&self) -> &'static About;
    fn exports(&self) -> &'static [Export];
    /// The schemas of the family's chapter keys, its puzzle and its solution.
    fn schemas(&self, generator: &mut SchemaGenerator) -> [Schema; 3];
    /// The chapter's own keys with every default filled in.
    fn settle(&self, chapter: &Chapter) -> Result<Map<String, Value>, Vec<Defect>>;
    fn typical_effort(&self, chapter: &Chapter, goal: Goal) -> u64;
    /// Runs one unit. It fails only if the order makes no sense to this build.
    fn search(&self, order: &Order, watch: &Watch) -> Result<Outcome, String>;
    fn puzzle(&self, json: &Json) -> Result<Arc<dyn AnyPuzzle>, String>;
    fn recognise(&self, text: &str) -> usize;
    fn read(&self, text: &str) -> Vec<Reading<Arc<dyn AnyPuzzle>>>;
    /// Puzzles of other families are passed over.
    fn export(
        &self,
        format: &str,
        levels: &[(&str, &dyn AnyPuzzle)],
        options: &[f64],
    ) -> Result<Vec<(String, Vec<u8>)>, String>;
}

pub struct Erased<F>(PhantomData<F>);

impl<F> Erased<F> {
    pub const FAMILY: Self = Self(PhantomData);
}

pub(super) fn brief<F: Family>(chapter: &Chapter) -> Result<Brief<F::Settings>, Vec<Defect>> {
    let mut brief = chapter.brief(read_keys(&chapter.requirements.settings)?);
    let defects = if brief.authored { Vec::new() } else { F::settle(&mut brief) };
    if defects.is_empty() { Ok(brief) } else { Err(defects) }
}

pub(super) fn causes(defects: Vec<Defect>) -> String {
    defects.into_iter().map(|defect| defect.cause).collect::<Vec<_>>().join("; ")
}

impl<F: Family + Formats + Play> AnyFamily for Erased<F> {
    fn about(&self) -> &'static About {
        F::ABOUT
    }

    fn exports(&self) -> &'static [Export] {
        F::EXPORTS
    }

    fn schemas(&self, generator: &mut SchemaGenerator) -> [Schema; 3] {
        [
            F::Settings::json_schema(generator),
            F::Puzzle::json_schema(generator),
            F::Solution::json_schema(generator),
        ]
    }

    fn settle(&self, chapter: &Chapter) -> Result<Map<String, Value>, Vec<Defect>> {
        let brief = brief::<F>(chapter)?;
        let mut settings = match serde_json::to_value(&brief.settings) {
            Ok(Value::Object(settings)) if !brief.authored => settings,
            _ => Map::new(),
        };
        settings.retain(|_, value| !value.is_null());
        Ok(settings)
    }

    fn typical_effort(&self, chapter: &Chapter, goal: Goal) -> u64 {
        brief::<F>(chapter).map_or(1, |brief| F::typical_effort(&brief, goal))
    }

    fn search(&self, order: &Order, watch: &Watch) -> Result<Outcome, String> {
        let brief = brief::<F>(&order.chapter).map_err(causes)?;
        let parent = order.parent.as_ref().map(Self::parse_parent).transpose()?;
        let mut quest = Quest::<F>::new(order, &brief, parent, watch);
        F::search(&mut quest);
        Ok(quest.into_outcome())
    }

    fn puzzle(&self, json: &Json) -> Result<Arc<dyn AnyPuzzle>, String> {
        Held::<F>::parse(json).map(Self::hold)
    }

    fn recognise(&self, text: &str) -> usize {
        F::recognise(text)
    }

    fn read(&self, text: &str) -> Vec<Reading<Arc<dyn AnyPuzzle>>> {
        let erase = |Reading { name, line, puzzle, labels }: Reading<F::Puzzle>| Reading {
            name,
            line,
            puzzle: puzzle.map(Self::hold),
            labels,
        };
        F::read(text).into_iter().map(erase).collect()
    }

    fn export(
        &self,
        format: &str,
        levels: &[(&str, &dyn AnyPuzzle)],
        options: &[f64],
    ) -> Result<Vec<(String, Vec<u8>)>, String> {
        let own: Vec<_> = levels
            .iter()
            .filter_map(|&(title, puzzle)| {
                Some((title, &(puzzle as &dyn Any).downcast_ref::<Held<F>>()?.0))
            })
            .collect();
        if own.is_empty() { Ok(Vec::new()) } else { F::export(format, &own, options) }
    }
}

impl<F: Family + Formats + Play> Erased<F> {
    fn hold(puzzle: F::Puzzle) -> Arc<dyn AnyPuzzle> {
        Arc::new(Held::<F>(puzzle))
    }

    fn parse_parent(json: &Json) -> Result<F::Puzzle, String> {
        Held::<F>::parse(json).map_err(|cause| format!("the parent is no puzzle: {cause}"))
    }
}
