//! Finds the settings that a level gives for moves that the player never has in it.

use super::core_settings::is_core_setting;
use super::error::UnusedSettings;
use crate::rules::{Ability, Aid, Level, Phase};

impl Level {
    /// Returns a warning for each ability that is off in this level, and that no power here turns on, if the level sets any
    /// of that ability's settings. For example, `dashes = 2` gives no dash without `dash = true`.
    pub(in crate::rules) fn find_unused_settings(&self) -> Vec<UnusedSettings> {
        let typed = &self.spec().tuning.typed;
        let abilities = self.kinds().abilities();
        let is_set = |name: &str| typed.contains_key(name);
        if !abilities.iter().flat_map(|ability| ability.settings).any(|name| is_set(name)) {
            return Vec::new();
        }
        // A part that doesn't declare what it does may give any power.
        if self.parts().iter().any(|part| part.phase != Phase::Guy && part.declared.aid == Aid::Unknown) {
            return Vec::new();
        }

        let always_off = self.abilities_that_stay_off();
        let is_off = |ability: &Ability| ability.has_named_switch() && always_off.contains(&ability.name);
        let is_used = |name: &&str| abilities.iter().any(|ability| !is_off(ability) && ability.settings.contains(name));
        let mut warnings = Vec::new();
        for ability in abilities.iter().filter(|ability| is_off(ability)) {
            let settings: Vec<_> =
                ability.settings.iter().copied().filter(|name| is_set(name) && !is_used(name)).collect();
            if !settings.is_empty() {
                warnings.push(UnusedSettings { ability: ability.name, settings });
            }
        }
        warnings
    }

    /// Returns the names of the abilities that the tuning leaves off, and that the player would still lack after
    /// collecting every pick-up in the level.
    ///
    /// An ability that is on but has nothing to do, such as climbing in a level with no ladders, isn't included.
    fn abilities_that_stay_off(&self) -> Vec<&'static str> {
        let best = self.best_moveset();
        let mut names = Vec::new();
        for (index, ability) in self.abilities().iter().enumerate() {
            // An ability such as `dash` follows a setting of the rules' own. Any other is locked until a pick-up gives
            // it.
            let stays_off = if is_core_setting(ability.name) {
                !best.ability_indexes.contains(&index)
            } else {
                !ability.is_unlocked_by(best.power)
            };
            if stays_off && ability.material == 0 {
                names.push(ability.name);
            }
        }
        names
    }
}
