//! Lists the tuning settings and the kinds' parameters of a program, by running each kind and ability on a trial level.

use glam::IVec2;

use super::Kinds;
use crate::rules::settings::{CORE_SETTINGS, CoreSettings, discover_parameters, is_core_setting};
use crate::rules::{
    Area, Entity, Given, ParameterInfo, Parameters, Placement, TICKS_PER_SECOND, Terrain, Tuning, TuningSpec,
};

/// The columns and rows of the trial level.
const TRIAL_LEVEL_SIDE: usize = 16;
/// The help for the setting that is named after an ability, unless the ability gives its own.
const ABILITY_SWITCH_HELP: &str = "Whether the player starts with this ability.";

impl Kinds {
    /// Returns the name of every setting that `[tuning]` accepts: the rules' own, and then those of each ability.
    pub fn settings(&self) -> Vec<&'static str> {
        let mut names: Vec<&'static str> = CORE_SETTINGS.iter().map(|setting| setting.name).collect();
        for name in self.abilities.iter().flat_map(|ability| ability.setting_names()) {
            if !names.contains(&name) {
                names.push(name);
            }
        }
        names
    }

    /// Describes every setting that `[tuning]` accepts, including those of your own abilities. Settings of one group are
    /// listed together.
    ///
    /// Some defaults follow other settings, as `stop_time` follows `run_up`. Those are given as they are under `spec`, or
    /// under the default tuning if `spec` has an error.
    pub fn setting_table(&self, spec: &TuningSpec) -> Vec<ParameterInfo> {
        let (given, tuning) = match Tuning::new(spec, TICKS_PER_SECOND) {
            Ok(tuning) => (spec.given_values(), tuning),
            Err(_) => (Parameters::new(), default_tuning()),
        };

        let core_names = CORE_SETTINGS.map(|setting| setting.name);
        let mut table = discover_parameters(&core_names, &given, |reader| drop(CoreSettings::read(reader)));
        for (row, setting) in table.iter_mut().zip(CORE_SETTINGS) {
            row.group = setting.group;
            row.help = setting.help;
        }

        for ability in &self.abilities {
            let names: Vec<&str> = ability.setting_names().filter(|name| !is_core_setting(name)).collect();
            let rows = discover_parameters(&names, &given, |reader| {
                self.on_trial_level(reader, &tuning, |place| {
                    // An error only ends this trial. What was read before it has been recorded.
                    _ = ability.is_switched_off(place);
                    _ = (ability.instantiate)(place);
                });
            });
            for mut row in rows {
                if table.iter().any(|listed| listed.name == row.name) {
                    continue;
                }
                let fallback_help = if row.name == ability.name { ABILITY_SWITCH_HELP } else { "" };
                row.group = ability.group;
                row.help = ability.help.get(&row.name).unwrap_or(fallback_help);
                let end_of_group = table.iter().rposition(|listed| listed.group == row.group).map(|last| last + 1);
                table.insert(end_of_group.unwrap_or(table.len()), row);
            }
        }
        table
    }

    /// Describes each parameter of the kind called `kind_name`, in the order in which the kind names them. Returns `None` if
    /// there is no such kind.
    ///
    /// This works for your own kinds too, since it runs the kind's closure and records what that reads.
    pub fn parameter_table(&self, kind_name: &str) -> Option<Vec<ParameterInfo>> {
        let kind = self.get(kind_name)?;
        let tuning = default_tuning();
        let mut table = discover_parameters(kind.parameters, &Parameters::new(), |reader| {
            // An error only ends this trial. What was read before it has been recorded.
            self.on_trial_level(reader, &tuning, |place| drop((kind.instantiate)(place)));
        });
        for row in &mut table {
            row.group = kind.name;
            row.help = kind.help.get(&row.name).unwrap_or("");
        }
        Some(table)
    }

    /// Calls `instantiate` with the placement of a one-cell thing in the middle of a small, empty level. The placement reads
    /// its parameters from `given`.
    ///
    /// This runs the code of a kind or an ability without a real level, to find out which parameters it reads.
    fn on_trial_level(&self, given: &Given, tuning: &Tuning, instantiate: impl FnOnce(&Placement)) {
        let terrain = Terrain::new(TRIAL_LEVEL_SIDE, TRIAL_LEVEL_SIDE).expect("the trial level is within the limits");
        let area = Area::of_cell(IVec2::splat(TRIAL_LEVEL_SIDE as i32 / 2));
        let guy = Entity::new(area.standing(tuning.body));
        instantiate(&Placement {
            area,
            given,
            things: &[],
            kinds: self,
            switched_tags: &[],
            terrain: &terrain,
            tuning,
            guy,
        });
    }
}

/// Returns the tuning of a level that sets nothing.
fn default_tuning() -> Tuning {
    Tuning::new(&TuningSpec::default(), TICKS_PER_SECOND).expect("the default tuning is valid")
}
