//! What each kind of level in a chapter is held to.

use levelmill_campaign::Level;
use levelmill_family::chapter::Chapter;
use levelmill_registry::Registry;

pub struct Standards {
    pub main: Chapter,
    breathers: Option<Chapter>,
    exempt: Option<Chapter>,
}

impl Standards {
    pub fn of(main: Chapter, registry: Registry) -> Self {
        let family = registry.get(&main.family).ok().filter(|_| !main.requirements.authored);
        let exempt = family.map(|family| main.for_exempt(family.about()));
        Self { breathers: main.for_breathers(), exempt, main }
    }

    pub fn generated(&self, is_breather: bool) -> &Chapter {
        self.breathers.as_ref().filter(|_| is_breather).unwrap_or(&self.main)
    }

    pub fn exempt(&self) -> &Chapter {
        self.exempt.as_ref().unwrap_or(&self.main)
    }

    pub fn for_level(&self, level: &Level) -> &Chapter {
        if level.is_exempt() { self.exempt() } else { self.generated(level.breather) }
    }
}
