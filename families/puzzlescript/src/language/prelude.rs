//! The options above a game's first section.

use super::{
    Mistake, folded,
    palette::{Palette, Rgb},
    source::Line,
};

/// These change how a game looks or feels, and no move.
const IGNORED: &str = "title author homepage youtube text_color key_repeat_interval again_interval \
    flickscreen zoomscreen norepeat_action debug verbose_logging throttle_movement scanline";

#[derive(Debug, Default)]
pub struct Prelude {
    pub palette: Palette,
    /// What shows through where every sprite is transparent.
    pub backdrop: Rgb,
    pub runs_rules_on_start: bool,
    pub requires_movement: bool,
    pub has_no_action: bool,
}

impl Prelude {
    pub fn read(lines: &[Line]) -> Result<Self, Mistake> {
        let (mut prelude, mut backdrop) = (Self::default(), None);
        for line in lines {
            let code = folded(&line.code);
            let end = code.find(|it: char| !it.is_alphanumeric() && it != '_');
            let (option, value) = code.split_at(end.unwrap_or(code.len()));
            match option {
                "run_rules_on_level_start" => prelude.runs_rules_on_start = true,
                "require_player_movement" => prelude.requires_movement = true,
                "noaction" => prelude.has_no_action = true,
                // No shortest solution takes a move back or starts again.
                "noundo" | "norestart" => {}
                "background_color" => backdrop = Some((line, value.trim().to_owned())),
                "color_palette" => {
                    let unknown =
                        || line.mistake(format!("there is no palette `{}`", value.trim()));
                    prelude.palette = Palette::named(value.trim()).ok_or_else(unknown)?;
                }
                "realtime_interval" => {
                    return Err(line.mistake(
                        "`realtime_interval` lets the game go on by itself, so key presses alone \
                         do not decide a level",
                    ));
                }
                _ if code.is_empty() || IGNORED.split(' ').any(|known| known == option) => {}
                _ => {
                    let word = line.code.split_whitespace().next().unwrap_or_default();
                    return Err(line.mistake(format!(
                        "`{word}` is no option of the prelude; put a comment in round brackets"
                    )));
                }
            }
        }
        if let Some((line, name)) = backdrop {
            let colour = prelude.palette.colour(&name).map_err(|cause| line.mistake(cause))?;
            prelude.backdrop = colour.unwrap_or_default();
        }
        Ok(prelude)
    }
}
