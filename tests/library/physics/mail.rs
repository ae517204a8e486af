//! Mail reaches only the entity that it is for.

use boxhop::rules::{Entity, Kind, Mode, Part, Scene};
use boxhop::{Buttons, kinds, step_with};

use crate::common::text;

#[test]
fn mail_that_an_update_writes_for_itself_is_not_seen_by_the_next_entity() {
    let self_hurting = Kind::new("self_hurting", &[], |place| {
        let update = |entity: Entity, scene: &mut Scene| {
            scene.mail.hurt = true;
            entity
        };
        Ok(Part::new(Entity::new(place.area()), update, |_, _| {}))
    });
    let fragile = Kind::new("fragile", &[], |place| {
        let update = |entity: Entity, scene: &mut Scene| {
            if scene.mail.hurt { entity.keep(Mode::DEAD, scene.now()) } else { entity }
        };
        Ok(Part::new(Entity::new(place.area()), update, |_, _| {}))
    });
    let kinds = kinds::built_in().with(self_hurting).with(fragile);
    let level = text("[legend]\ns = 'self_hurting'\nf = 'fragile'", "@.fsf #####");

    let next = step_with(&boxhop::start_with(&kinds, &level).unwrap(), Buttons::NONE);
    let modes: Vec<Mode> = next.of_kind("fragile").map(|entity| entity.mode).collect();
    assert_eq!(modes, [Mode::IDLE; 2]);
}
