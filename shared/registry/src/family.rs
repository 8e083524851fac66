//! A family behind a trait object. Dispatch happens once per unit or puzzle, never in a hot loop.

use std::{any::Any, marker::PhantomData, sync::Arc};

use levelmill_family::{
    About, Export, Family, Formats, Found, Play, Reading,
    chapter::{Chapter, Defect},
    search::{Goal, Outcome, SearchContext, WorkRequest},
    tagged,
};
use levelmill_kit::{budget::CancelToken, json::Json};
use schemars::{JsonSchema, Schema, SchemaGenerator};
use serde_json::{Map, Value};

use crate::{
    AnyPuzzle, ErasedPuzzle,
    config::{causes, config},
};

pub trait AnyFamily: Send + Sync {
    fn about(&self) -> &'static About;
    /// The spec that `init` prints.
    fn starter(&self) -> String;
    fn rules_digest(&self) -> Option<String>;
    fn self_test(&self) -> Result<(), String>;
    fn exports(&self) -> &'static [Export];
    /// The keys that a spec may give as files.
    fn file_keys(&self) -> &'static [&'static str];
    /// The schemas of the family's chapter keys, its puzzle and its solution.
    fn schemas(&self, generator: &mut SchemaGenerator) -> [Schema; 3];
    /// The chapter's own keys with every default filled in.
    fn resolve(&self, chapter: &Chapter) -> Result<Map<String, Value>, Vec<Defect>>;
    fn typical_effort(&self, chapter: &Chapter, goal: Goal) -> u64;
    /// Runs one unit. It fails only if the request makes no sense to this build.
    fn search(&self, request: &WorkRequest, token: &CancelToken) -> Result<Outcome, String> {
        self.vary(request, 0, token)
    }
    /// The same, but it first strays so many steps from the unit's parent.
    fn vary(
        &self,
        request: &WorkRequest,
        steps: u32,
        token: &CancelToken,
    ) -> Result<Outcome, String>;
    fn puzzle(&self, json: &Json) -> Result<Arc<dyn AnyPuzzle>, String>;
    fn recognise(&self, text: &str) -> usize;
    /// What that goes by.
    fn telltale(&self) -> &'static str;
    fn keeps_titles(&self) -> bool;
    fn read_each(&self, text: &str, found: Found<'_, Arc<dyn AnyPuzzle>>);
    /// All the puzzles of a short text.
    fn read(&self, text: &str) -> Vec<Reading<Arc<dyn AnyPuzzle>>> {
        let mut readings = Vec::new();
        self.read_each(text, &mut |reading| readings.push(reading));
        readings
    }
    /// Puzzles of other families are passed over.
    fn export(
        &self,
        format: &str,
        levels: &[(&str, &dyn AnyPuzzle)],
        options: &[f64],
    ) -> Result<Vec<(String, Vec<u8>)>, String>;
}

pub struct ErasedFamily<F>(PhantomData<F>);

impl<F> ErasedFamily<F> {
    pub const FAMILY: Self = Self(PhantomData);
}

impl<F: Family + Formats + Play> AnyFamily for ErasedFamily<F> {
    fn about(&self) -> &'static About {
        F::ABOUT
    }

    fn rules_digest(&self) -> Option<String> {
        F::rules_digest()
    }

    fn self_test(&self) -> Result<(), String> {
        F::self_test()
    }

    fn starter(&self) -> String {
        (F::ENGINE.starter)()
    }

    fn exports(&self) -> &'static [Export] {
        F::EXPORTS
    }

    fn file_keys(&self) -> &'static [&'static str] {
        F::FILE_KEYS
    }

    fn schemas(&self, generator: &mut SchemaGenerator) -> [Schema; 3] {
        [
            F::Settings::json_schema(generator),
            F::Puzzle::json_schema(generator),
            F::Solution::json_schema(generator),
        ]
    }

    fn resolve(&self, chapter: &Chapter) -> Result<Map<String, Value>, Vec<Defect>> {
        let config = config::<F>(chapter)?;
        let mut settings = match serde_json::to_value(&config.settings) {
            Ok(Value::Object(settings)) if !config.authored => settings,
            _ => Map::new(),
        };
        settings.retain(|_, value| !value.is_null());
        Ok(settings)
    }

    fn typical_effort(&self, chapter: &Chapter, goal: Goal) -> u64 {
        config::<F>(chapter).map_or(1, |config| (F::ENGINE.typical_effort)(&config, goal))
    }

    fn vary(
        &self,
        request: &WorkRequest,
        steps: u32,
        token: &CancelToken,
    ) -> Result<Outcome, String> {
        let config = config::<F>(&request.chapter).map_err(causes)?;
        let parent = request.parent.as_ref().map(Self::parse_parent).transpose()?;
        let mut context = SearchContext::<F>::new(request, &config, parent, token);
        context.strays = steps;
        (F::ENGINE.search)(&mut context);
        Ok(context.into_outcome())
    }

    fn puzzle(&self, json: &Json) -> Result<Arc<dyn AnyPuzzle>, String> {
        tagged::from_json::<F>(json).map(Self::erase)
    }

    fn recognise(&self, text: &str) -> usize {
        F::recognise(text)
    }

    fn telltale(&self) -> &'static str {
        F::TELLTALE
    }

    fn read_each(&self, text: &str, found: Found<'_, Arc<dyn AnyPuzzle>>) {
        F::read_each(text, &mut |reading| found(reading.map(Self::erase)));
    }

    fn keeps_titles(&self) -> bool {
        F::KEEPS_TITLES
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
                Some((title, &(puzzle as &dyn Any).downcast_ref::<ErasedPuzzle<F>>()?.0))
            })
            .collect();
        if own.is_empty() { Ok(Vec::new()) } else { F::export(format, &own, options) }
    }
}

impl<F: Family + Formats + Play> ErasedFamily<F> {
    fn erase(puzzle: F::Puzzle) -> Arc<dyn AnyPuzzle> {
        Arc::new(ErasedPuzzle::<F>(puzzle))
    }

    fn parse_parent(json: &Json) -> Result<F::Puzzle, String> {
        tagged::from_json::<F>(json).map_err(|cause| format!("the parent is no puzzle: {cause}"))
    }
}
