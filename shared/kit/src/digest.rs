//! SHA-256 for ids, seeds and keys.

use sha2::{Digest as _, Sha256};

/// The hash of several parts, each framed by its length so that they cannot run together.
pub struct Digest([u8; 32]);

impl Digest {
    pub fn of(parts: &[&[u8]]) -> Self {
        let mut hasher = Sha256::new();
        for part in parts {
            hasher.update((part.len() as u64).to_le_bytes());
            hasher.update(part);
        }
        Self(hasher.finalize().into())
    }

    pub fn hex(&self, digits: usize) -> String {
        hex::encode(&self.0[..digits / 2])
    }

    pub fn number(&self) -> u64 {
        u64::from_le_bytes(std::array::from_fn(|i| self.0[i]))
    }
}

/// A level's id. Campaign files and `reject` lists hold these, so the recipe never changes.
pub fn level_id(family: &str, encoding: &str) -> String {
    hex::encode(&Sha256::digest(format!("{family}\n{encoding}"))[..6])
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn parts_do_not_run_together() {
        assert_ne!(Digest::of(&[b"ab", b"c"]).number(), Digest::of(&[b"a", b"bc"]).number());
    }

    #[test]
    fn an_id_is_the_start_of_a_plain_sha256() {
        // printf 'a\nb' | sha256sum
        assert_eq!(level_id("a", "b"), "7e18f737311b");
    }
}
