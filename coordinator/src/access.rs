//! Who may call what.

use subtle::ConstantTimeEq;

/// The tokens that a coordinator takes. It has no `Debug`, so that they cannot reach a log.
#[derive(Clone, Default)]
pub struct Access {
    designer: Option<String>,
    worker: Option<String>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Role {
    Stranger,
    Worker,
    /// May also work.
    Designer,
}

impl Access {
    /// With no token, everyone is a designer.
    pub fn new(designer: Option<String>, worker: Option<String>) -> Result<Self, &'static str> {
        match (&designer, &worker) {
            (None, Some(_)) => Err(
                "a workers' token guards nothing without a designers' token; set LEVELMILL_TOKEN too",
            ),
            (Some(designer), Some(worker)) if designer == worker => Err(
                "the designers' and the workers' tokens are the same, so a worker could submit; make them differ",
            ),
            _ => Ok(Self { designer, worker }),
        }
    }

    pub fn is_open(&self) -> bool {
        self.designer.is_none()
    }

    pub(crate) fn role(&self, presented: Option<&str>) -> Role {
        let is = |token: &Option<String>| {
            token.as_deref().zip(presented).is_some_and(|(token, presented)| {
                token.as_bytes().ct_eq(presented.as_bytes()).into()
            })
        };
        if self.is_open() || is(&self.designer) {
            Role::Designer
        } else if is(&self.worker) {
            Role::Worker
        } else {
            Role::Stranger
        }
    }
}
