//! More jumps before he lands, each as high as the first.

use crate::rules::{Ability, Burst, Cue, Guy, Hue, Mode, Moves, Note, Number, Reach, When};

const SPENT: Number = Number::spent("air jumps");
const FLAP: Cue = Cue::new("air jump", &[Note::sine(620, 1240, 130), Note::hiss(2500, 5000, 90).loud(10)])
    .with(Burst::sparks(Hue::Guy, 10, 14).weight(4));

pub fn ability() -> Ability {
    Ability::new("air_jumps", &[], |_| {
        Ok(Moves::new()
            .posts_no_mail()
            .only_if(|tuning| tuning.air_jumps > 0)
            .on(When::Jump, jump)
            .reach(|tuning| Reach::nothing().jumps(tuning.air_jumps, tuning.jump_speed))
            .draw(|_, own, pen| {
                let all = pen.state.tuning().air_jumps;
                pen.meter("air jumps", all.saturating_sub(own.get(SPENT) as u32), all, pen.palette.guy);
            }))
    })
}

fn jump(guy: &mut Guy) {
    if (guy.get(SPENT) as u32) < guy.tuning.air_jumps {
        guy.add(SPENT, 1);
        guy.leap(Mode::JUMP, guy.tuning.jump_speed);
        guy.cue(FLAP);
    }
}
