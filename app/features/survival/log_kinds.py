"""What this feature writes in a study's log."""

from app.domain.log import LogKind


class SurvivalLog(LogKind):
    TRIAL_ADDED = "Added the trial “{name}” from {about}: {detail}"
    TRIAL_RENAMED = "Renamed the trial “{old_name}” to “{name}”"
    TRIAL_ARM_RENAMED = "Renamed the arm “{old_name}” of the trial “{name}” to “{about}”"
    TRIAL_CORRECTED = "Changed {detail} of the trial “{name}” from {was} to {value}"
    TRIAL_PATIENTS_REPLACED = "Replaced the patients of the trial “{name}” from {about}: {detail}"
    TRIAL_POPULATION_READ = "Read a general population for the trial “{name}” from {about}"
    TRIAL_POPULATION_REMOVED = "Removed the general population of the trial “{name}”"
    TRIAL_LATER_READ = "Read later follow-up of the trial “{name}” from {about}"
    TRIAL_LATER_REMOVED = "Removed the later follow-up of the trial “{name}”"
    TRIAL_JOINED = "Tied {key} to the arm “{about}” of the trial “{name}”, at {detail}"
    TRIAL_LEFT = "Took {key} out of the trial “{name}”"
    SCENARIO_SHOWN = "Showed the constant-hazard scenario for {keys}"
    TRIAL_DELETED = "Deleted the trial “{name}”"
