//! A chapter with every default filled in, as plans, units and campaign files carry it.

use std::{borrow::Cow, collections::BTreeMap};

use schemars::{JsonSchema, Schema, SchemaGenerator, json_schema};
use serde::{Deserialize, Deserializer, Serialize, Serializer, de::Error};
use serde_json::{Map, Value};

use crate::{
    family::{About, Brief, Defect, Registry},
    json::Json,
    likeness::Standing,
    limits,
    range::Range,
    search::{Candidate, DEPTH},
    text,
};

const MOST_PREFERRED: usize = 32;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Chapter {
    pub name: String,
    pub family: String,
    pub requirements: Requirements,
}

/// What a chapter asks for. The keys mean what they do in a spec.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct Requirements {
    pub levels: u32,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub depth: Option<Depth>,
    pub track: String,
    pub order_by: String,
    /// For a hunt, the effort that repeats it.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub effort: Option<u64>,
    pub candidates: u32,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub prefer: Vec<String>,
    #[serde(default, skip_serializing_if = "BTreeMap::is_empty")]
    pub require: BTreeMap<String, Range>,
    pub max_states: u64,
    pub max_similarity: Similarity,
    pub minimal: bool,
    /// The levels are the designer's own: they are proven, but held to no settings or checks.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub authored: bool,
    /// The family's own keys.
    pub settings: Map<String, Value>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Depth {
    Within(Range),
    Deepest,
}

/// A share from 0 to 1, held in whole thousandths.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Similarity(pub u32);

impl Chapter {
    pub fn is_hunt(&self) -> bool {
        self.requirements.depth == Some(Depth::Deepest)
    }

    /// The depths that its levels may have.
    pub fn depths(&self) -> Range {
        match self.requirements.depth {
            Some(Depth::Within(range)) => range,
            _ => Range::new(u64::from(!self.requirements.authored), limits::DEPTH),
        }
    }

    /// A key in which two chapters ask for other levels. Effort only decides when to give up.
    pub(crate) fn first_difference(&self, other: &Self) -> Option<String> {
        let keys = |chapter: &Self| {
            let asked =
                Requirements { effort: None, settings: Map::new(), ..chapter.requirements.clone() };
            let mut keys = Map::from_iter([("family".into(), chapter.family.clone().into())]);
            keys.extend(Json::of(&asked).parse::<Map<_, _>>().unwrap_or_default());
            keys.extend(chapter.requirements.settings.clone());
            keys
        };
        let (own, theirs) = (keys(self), keys(other));
        own.keys().chain(theirs.keys()).find(|key| own.get(*key) != theirs.get(*key)).cloned()
    }

    /// The first bound of `depth` and `require` that a level breaks, in words.
    pub fn breach(&self, level: &Candidate) -> Option<String> {
        let required =
            self.requirements.require.iter().map(|(name, &range)| (name.as_str(), range));
        [(DEPTH, self.depths())].into_iter().chain(required).find_map(|(name, range)| {
            match level.value(name) {
                Some(value) if range.contains(value) => None,
                Some(value) => {
                    Some(format!("its {name} is {value}, and the chapter asks for {range}"))
                }
                None => Some(format!("its {name} is not known, and the chapter asks for {range}")),
            }
        })
    }

    pub(crate) fn standing(&self, number: u32) -> Standing {
        Standing { number, max_similarity: self.requirements.max_similarity.0 }
    }

    pub(crate) fn brief<S>(&self, settings: S) -> Brief<S> {
        let asked = &self.requirements;
        Brief {
            settings,
            levels: asked.levels,
            depth: self.depths(),
            hunt: self.is_hunt(),
            order_by: asked.order_by.clone(),
            require: asked.require.clone(),
            prefer: asked.prefer.clone(),
            max_states: asked.max_states,
            minimal: asked.minimal,
            authored: asked.authored,
        }
    }

    /// Checks the chapter by itself, and fills in its family's defaults.
    pub fn settle(&mut self, registry: Registry) -> Result<(), Vec<Defect>> {
        let family = registry
            .get(&self.family)
            .map_err(|cause| vec![Defect::new("family", cause, "name one of these")])?;
        let mut defects = self.size_defects();
        defects.extend(self.metric_defects(family.about()));
        defects.extend(self.order_defect());
        if defects.is_empty() {
            self.requirements.settings = family.settle(self)?;
            return Ok(());
        }
        Err(defects)
    }

    fn size_defects(&self) -> Vec<Defect> {
        let asked = &self.requirements;
        let bounded = |key, value: u64, most| {
            Defect::outside(key, Range::exactly(value), Range::new(1, most))
        };
        let least_depth = u64::from(!asked.authored);
        [
            name_defect("name", &self.name),
            name_defect("track", &asked.track),
            bounded("levels", asked.levels.into(), limits::LEVELS.into()),
            bounded("candidates", asked.candidates.into(), limits::CANDIDATES.into()),
            bounded("effort", asked.effort.unwrap_or(1), limits::EFFORT),
            bounded("max_states", asked.max_states, limits::STATES),
            (asked.prefer.len() > MOST_PREFERRED).then(|| {
                Defect::new(
                    "prefer",
                    format!("`prefer` lists more than {MOST_PREFERRED} metrics"),
                    "list each once",
                )
            }),
            Defect::outside(DEPTH, self.depths(), Range::new(least_depth, limits::DEPTH)),
        ]
        .into_iter()
        .flatten()
        .collect()
    }

    fn metric_defects(&self, about: &About) -> Vec<Defect> {
        let asked = &self.requirements;
        let known: Vec<_> =
            [DEPTH].into_iter().chain(about.metrics.iter().map(|m| m.name)).collect();
        let preferred =
            asked.prefer.iter().map(|name| ("prefer", name.strip_prefix('-').unwrap_or(name)));
        let required = asked.require.keys().map(|name| ("require", name.as_str()));
        let named = preferred.chain(required).chain([("order_by", asked.order_by.as_str())]);
        let unknown = |(key, name): (&str, &str)| {
            let nearest = text::nearest(name, known.iter().copied()).unwrap_or(DEPTH);
            Defect::new(
                key,
                format!("{} levels have no metric `{}`", about.name, text::printable(name)),
                format!("did you mean `{nearest}`? They have {}", known.join(", ")),
            )
        };
        named.filter(|(_, name)| !known.contains(name)).map(unknown).collect()
    }

    fn order_defect(&self) -> Option<Defect> {
        let asked = &self.requirements;
        let metric = text::printable(&asked.order_by);
        let apart = |range: &Range| range.max < self.depths().min || range.min > self.depths().max;
        let (key, cause, fix) = if self.is_hunt() && asked.authored {
            (DEPTH, "a chapter of your own puzzles is no hunt".into(), "leave `depth` out".into())
        } else if self.is_hunt() && metric != DEPTH {
            ("order_by", "a hunt rises in depth".into(), "leave `order_by` out".into())
        } else if asked.require.get(DEPTH).is_some_and(apart) {
            (
                "require",
                "`require` and `depth` have no depth in common".into(),
                "set `depth` alone".into(),
            )
        } else if asked.authored {
            return None;
        } else if metric == DEPTH && asked.depth.is_none() {
            (
                DEPTH,
                "the chapter has no `depth`".into(),
                "add one, such as `depth = [5, 12]`".into(),
            )
        } else if metric != DEPTH && !asked.require.contains_key(&asked.order_by) {
            let cause = format!("a chapter ordered by `{metric}` needs a range to climb through");
            ("order_by", cause, format!("add `require = {{ {metric} = [min, max] }}`"))
        } else {
            return None;
        };
        Some(Defect::new(key, cause as String, fix as String))
    }
}

pub(super) fn name_defect(key: &str, name: &str) -> Option<Defect> {
    let cause = if name.trim().is_empty() {
        "is empty".to_owned()
    } else if name.chars().count() > limits::NAME_CHARS {
        format!("is longer than {} characters", limits::NAME_CHARS)
    } else if name.chars().any(char::is_control) {
        "has a control character".to_owned()
    } else {
        return None;
    };
    Some(Defect::new(key, format!("`{key}` {cause}"), "write a short line of text"))
}

impl Serialize for Depth {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        match self {
            Self::Within(range) => range.serialize(serializer),
            Self::Deepest => "deepest".serialize(serializer),
        }
    }
}

impl<'de> Deserialize<'de> for Depth {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        match Value::deserialize(deserializer)? {
            Value::String(word) if word.eq_ignore_ascii_case("deepest") => Ok(Self::Deepest),
            Value::String(word) => Err(D::Error::custom(format!(
                "{word:?} is no depth; write a number, [min, max] or \"deepest\""
            ))),
            value => Range::from_value(&value).map(Self::Within).map_err(D::Error::custom),
        }
    }
}

impl JsonSchema for Depth {
    fn schema_name() -> Cow<'static, str> {
        "Depth".into()
    }

    fn json_schema(generator: &mut SchemaGenerator) -> Schema {
        json_schema!({"anyOf": [generator.subschema_for::<Range>(), {"const": "deepest"}]})
    }
}

impl Serialize for Similarity {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        (f64::from(self.0) / 1000.0).serialize(serializer)
    }
}

impl<'de> Deserialize<'de> for Similarity {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let value = Value::deserialize(deserializer)?;
        match value.as_f64() {
            Some(share) if (0.0..=1.0).contains(&share) => {
                Ok(Self((share * 1000.0).round() as u32))
            }
            _ => Err(D::Error::custom(format!(
                "{value} is no share; write a number from 0 to 1, such as 0.7"
            ))),
        }
    }
}

impl JsonSchema for Similarity {
    fn schema_name() -> Cow<'static, str> {
        "Similarity".into()
    }

    fn json_schema(_: &mut SchemaGenerator) -> Schema {
        json_schema!({"type": "number", "minimum": 0, "maximum": 1})
    }
}
