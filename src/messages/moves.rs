//! The table of the player's moves that `boxhop moves` prints and the editor shows.

use std::fmt::{self, Display, Formatter};

use crate::format::{MoveRange, MoveSheet};

impl Display for MoveSheet {
    fn fmt(&self, out: &mut Formatter) -> fmt::Result {
        let rows = [
            ("tile", self.tile, "px", "the side of a tile"),
            ("fps", self.fps.into(), "", "steps in a second"),
            ("width", self.width, "px", "the player's box"),
            ("height", self.height, "px", ""),
            ("run_speed", self.run_speed, "px/s", ""),
            ("acceleration", self.acceleration, "px/s²", "on the ground"),
            ("braking", self.braking, "px/s²", ""),
            ("air_acceleration", self.air_acceleration, "px/s²", "in the air"),
            ("air_braking", self.air_braking, "px/s²", ""),
            ("jump_speed", self.jump_speed, "px/s", "upward, at take-off"),
            ("gravity", self.gravity, "px/s²", "on the way up"),
            ("fall_gravity", self.fall_gravity, "px/s²", "on the way down"),
            ("cut_gravity", self.cut_gravity, "px/s²", "on the way up, once jump is released"),
            ("hang_speed", self.hang_speed, "px/s", "below this, a held jump is near its top"),
            ("hang_gravity", self.hang_gravity, "px/s²", "near the top, on the way up"),
            ("hang_fall_gravity", self.hang_fall_gravity, "px/s²", "near the top, on the way down"),
            ("max_fall", self.max_fall, "px/s", ""),
            ("coyote", self.coyote, "s", "a jump still works this long after a ledge"),
            ("jump_buffer", self.jump_buffer, "s", "an early press is remembered this long"),
            ("air_jumps", self.air_jumps.into(), "", ""),
        ];
        for (name, value, unit, meaning) in rows {
            let value = (value * 1000.0).round() / 1000.0;
            writeln!(out, "{}", format!("{name:<17} {value:>10} {unit:<6} {meaning}").trim_end())?;
        }
        let Some(range) = self.range else {
            return out.write_str("\nSearching for the widest gap and the highest ledge.");
        };
        let size =
            |tiles: i32| if tiles == MoveRange::MAX_TILES { format!("{tiles} or more") } else { tiles.to_string() };
        write!(
            out,
            "\nThe widest gap is {} tiles, and the highest ledge {}",
            size(range.widest_gap),
            size(range.highest_ledge)
        )?;
        out.write_str(match (self.dash, self.wall_jump) {
            (true, true) => ", with the dash but no wall jumps.",
            (true, false) => ", with the dash.",
            (false, true) => ", with no wall jumps.",
            (false, false) => ".",
        })
    }
}
