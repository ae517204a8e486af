//! Tries a piece's properties out as parameters of its kind, and drops those that the kind rejects.

use std::sync::Arc;

use glam::IVec2;

use super::parameters::{DroppedProperty, ObjectsById, PieceParameters, read_parameters};
use crate::format::map::limits::Quota;
use crate::format::map::model::{EditorMap, Piece};
use crate::rules::{
    Area, Kind, Kinds, ParameterError, Parameters, Problem, TICKS_PER_SECOND, Terrain, Thing, Tuning, TuningSpec,
};

/// Finds out which parameters a kind accepts, by placing trial things in an empty level of the map's size.
pub struct ParameterFitter<'a> {
    pub kinds: &'a Kinds,
    /// The map's objects, for properties that refer to one.
    pub objects: ObjectsById<'a>,
    terrain: &'a Terrain,
    tuning: Tuning,
    memory_budget: Quota,
}

impl<'a> ParameterFitter<'a> {
    /// Creates a fitter for the pieces of `map`. Its trials use the default tuning.
    pub fn new(map: &'a EditorMap, kinds: &'a Kinds) -> Self {
        let mut objects = ObjectsById::new();
        for piece in map.layers.iter().flat_map(|layer| &layer.pieces) {
            if let Some(object) = &piece.object
                && !object.id.is_empty()
            {
                objects.insert(object.id.as_str(), object);
            }
        }
        Self {
            kinds,
            objects,
            terrain: &map.terrain,
            tuning: Tuning::new(&TuningSpec::default(), TICKS_PER_SECOND).expect("the default tuning is in range"),
            memory_budget: Quota::memory(),
        }
    }

    /// Works out the parameters with which the tile or object `piece` can be placed as a thing of `kind`.
    ///
    /// They are its own properties, overridden by the `legend_parameters` from the designer's legend file. While the
    /// kind rejects them, the property most likely at fault is dropped, and is listed in the result. Only a property
    /// whose name passes `may_drop` can be dropped, so the kind may still reject the result.
    pub fn fit(
        &mut self,
        piece: &Piece,
        kind: &Kind,
        legend_parameters: &Parameters,
        may_drop: impl Fn(&str) -> bool,
    ) -> PieceParameters {
        let mut fitted = read_parameters(piece, kind, &self.objects, &mut self.memory_budget);
        let mut droppable: Vec<String> = fitted.parameters.keys().cloned().collect();
        droppable.retain(|name| may_drop(name) && !legend_parameters.contains_key(name));
        fitted.parameters.extend(legend_parameters.clone());
        while !droppable.is_empty() {
            let Some(problem) = self.find_problem(kind, &fitted.parameters) else { break };
            let name = droppable.remove(self.find_culprit(kind, &fitted.parameters, &droppable, &problem));
            fitted.parameters.remove(&name);
            fitted.dropped.push(DroppedProperty { name, problem });
        }
        fitted
    }

    /// Returns the index in `suspects` of the parameter that most likely causes `kind` to have this `problem`.
    ///
    /// That is the parameter which the problem names, or else the first whose removal changes the problem, or else the
    /// first.
    fn find_culprit(&self, kind: &Kind, parameters: &Parameters, suspects: &[String], problem: &Problem) -> usize {
        if let Some(error) = problem.cause.detail::<ParameterError>()
            && let Some(index) = suspects.iter().position(|name| *name == error.name)
        {
            return index;
        }
        let removal_changes_problem = |name: &String| {
            let mut others = parameters.clone();
            others.remove(name);
            self.find_problem(kind, &others).is_none_or(|other| other.cause != problem.cause)
        };
        suspects.iter().position(removal_changes_problem).unwrap_or(0)
    }

    /// Returns why a thing of `kind` can't be placed with `parameters`, or `None` if it can.
    pub fn find_problem(&self, kind: &Kind, parameters: &Parameters) -> Option<Problem> {
        let parameters = Arc::new(parameters.clone());
        let thing = Thing { parameters, ..Thing::new(kind.name(), Area::of_cell(IVec2::ZERO)) };
        kind.instantiate_alone(&thing, self.terrain, &self.tuning, self.kinds).err()
    }
}
