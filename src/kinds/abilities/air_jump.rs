//! Air jumps: extra jumps before the player lands, each as high as the first.

use crate::rules::{Ability, Burst, Cue, Entity, Guy, Hue, Mode, Moves, Note, Number, Numbers, Pen, Reach, When};

const JUMPS_USED: Number = Number::spent("air jumps");
const FLAP: Cue = Cue::new("air jump", &[Note::sine(620, 1240, 130), Note::hiss(2500, 5000, 90).loud(10)])
    .with(Burst::sparks(Hue::Guy, 10, 14).weight(4));

/// Returns the `air_jumps` ability, which the player has whenever the tuning or a power gives at least one air jump.
pub fn ability() -> Ability {
    Ability::new("air_jumps", &[], |_| {
        Ok(Moves::new()
            .posts_no_mail()
            .only_if(|tuning| tuning.air_jumps > 0)
            .on(When::Jump, jump_in_air)
            .reach(|tuning| Reach::nothing().jumps(tuning.air_jumps, tuning.jump_speed))
            .draw(draw_meter))
    })
}

/// Uses up one air jump to make a full jump, if the player has any left.
fn jump_in_air(guy: &mut Guy) {
    if (guy.get(JUMPS_USED) as u32) < guy.tuning.air_jumps {
        guy.add(JUMPS_USED, 1);
        guy.leap(Mode::JUMP, guy.tuning.jump_speed);
        guy.cue(FLAP);
    }
}

/// Shows how many air jumps are left, in the corner of the screen. `numbers` holds the counters that abilities keep.
fn draw_meter(_guy: &Entity, numbers: Numbers, pen: &mut Pen) {
    let total = pen.state.tuning().air_jumps;
    let left = total.saturating_sub(numbers.get(JUMPS_USED) as u32);
    pen.meter("air jumps", left, total, pen.palette.guy);
}
