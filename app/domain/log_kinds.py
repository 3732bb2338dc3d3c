"""What the core writes in a study's log."""

from app.domain.log import LogKind, Topic


class Logged(LogKind):
    STUDY_CREATED = "Created the study"
    STUDY_CLONED = "Cloned the study"
    DESIGN_COPIED = "Copied the design of “{name}”, without its realizations"
    DESIGN_AND_REALIZATIONS_COPIED = "Copied the design of “{name}”, with its realizations"
    ARCHIVE_IMPORTED = "Imported the study from an archive"
    ANSWERS_IMPORTED = (
        "Imported the answers of {expert_count} experts to {question_count} questions"
    )
    FILE_IMPORTED = "Imported a file: {detail}"
    OWN_ANSWERS_REPLACED = "Counted imported answers to {keys} in place of those of {experts}"
    ANSWERS_DATED_BEFORE_REVEAL = (
        "Counted imported answers of {experts} to {keys} as given before the reveal"
    )
    PROTOCOL_CHANGED = "Changed the protocol: {detail}"
    FACILITATOR_ADDED = "Added {colleague} as facilitator"
    ANALYST_ADDED = "Added {colleague} as analyst"
    COLLEAGUE_TAKEN_OFF = "Took {colleague} off the study"
    EXPORTED = "Exported {about}", Topic.DOWNLOAD
    EXPERTS_ADDED = "Added {experts}"
    EXPERT_REMOVED = "Removed {expert}"
    EXPERT_RESTORED = "Restored {expert}"
    EXPERT_MERGED = "Merged {expert} into {into}"
    EXPERT_ERASED = "Erased the identity of {expert}"
    JOINING_LOCKED = "Locked joining"
    JOINING_OPENED = "Opened joining"
    JOIN_LINK_REPLACED = "Replaced the join link"
    PERSONAL_LINK_REPLACED = "Replaced the link of {expert}"
    QUESTIONS_ADDED = "Added {keys}"
    QUESTION_COPIED = "Added {key} as a copy of {old_key}"
    QUESTION_DELETED = "Deleted {key}"
    QUESTION_RENAMED = "Renamed {old_key} to {key}"
    QUESTION_EDITED = "Edited {key}. It read “{name}” ({detail})"
    QUESTION_REWORDED = "Reworded {key}, as version {version}. It read “{name}” ({detail})"
    SECTION_ADDED = "Added the section “{name}”"
    SECTION_EDITED = "Edited the section “{old_name}”. Its introduction read “{name}”"
    SECTION_RENAMED = "Renamed the section “{old_name}” to “{name}”"
    SECTION_DELETED = "Deleted the section “{old_name}”. Its introduction read “{name}”"
    SET_MADE = "Made the set “{name}” of {keys}: {detail}"
    SET_CHANGED = "Changed the set “{name}”, which is now of {keys}: {detail}"
    SET_DISSOLVED = "Dissolved the set “{name}”"
    ROLE_CHANGED = "Made {key} a {value} question"
    REALIZATION_CHANGED = "Changed the realization of {key} from {was} to {value}"
    VERSION_COUNTED = "Counted the answers to version {version} of {key}"
    VERSION_SET_ASIDE = "Stopped counting the answers to version {version} of {key}"
    WORDING_COUNTED = "Counted the answers to one wording of {key}"
    WORDING_SET_ASIDE = "Stopped counting the answers to one wording of {key}"
    WORDING_WRITTEN = "Worded {about} in {value}"
    WORDING_CHANGED = "Changed the wording of {about} in {value}. It read “{name}”"
    WORDING_CHECKED = "Confirmed the wording of {about} in {value}"
    LANGUAGE_STATED = "Gave the language of the original as {value}"
    SESSION_STARTED = "Started session {session} with the panel"
    INTERVIEW_STARTED = "Started session {session} with {expert}"
    SESSION_ENDED = "Ended session {session}"
    ROUND_OPENED = "Opened {key}, round {round} of session {session}"
    ROUND_CLOSED = "Closed {key}, round {round} of session {session}"
    ROUND_REOPENED = "Reopened {key}, round {round} of session {session}"
    ANSWERS_REVEALED = (
        "Revealed the answers to {key}, round {round} of session {session}",
        Topic.REVEAL,
    )
    REALIZATION_REVEALED = (
        "Revealed the realization of {key}, round {round} of session {session}",
        Topic.REVEAL,
    )
    CONSENSUS_BEGUN = "Began a consensus on {key}, round {round} of session {session}"
    DRAFT_ACCEPTED = "Accepted the draft of {expert} for {key}"
    TYPING_STARTED = "Started typing for {expert}"
    TYPING_STOPPED = "Stopped typing for {expert}"
    OBSERVERS_ALLOWED = "Made the observers' link to session {session}"
    OBSERVERS_STOPPED = "Revoked the observers' link to session {session}"
    ANALYSIS_STORED = "Stored {analysis}{detail}"
    ANALYSIS_RUN_AGAIN = "Ran {analysis} again{detail}"
    ANALYSIS_LEFT_OUT = "Left {analysis} out of the report"
    ANALYSIS_PUT_BACK = "Put {analysis} back in the report"
    ANALYSIS_DELETED = "Deleted {analysis}"
    RESULT_CHOSEN = "Chose the study's result: {detail}"
    RESULT_RESET = "Went back to the protocol's result: {detail}"
    TEXT_EDITED = "Edited a text: {detail}"
    TEXT_EDIT_UNDONE = "Undid the edit of a text: {detail}"
    TEXT_HIDDEN = "Hid a text: {detail}"
    TEXT_RESTORED = "Restored a text: {detail}"
    NAME_REPLACED = "Had a name replaced: {detail}"
    NAME_KEPT = "Kept a possible name as typed: {detail}"
    # Only logs that were stored as sentences have these.
    REWORDED_WITHOUT_VERSION = "Reworded {key}. It read “{name}” ({detail})"
    ANALYSIS_WITHDRAWN = "The withdrawal deleted {analysis}", Topic.BY_EXPERT
    OTHER = "{about}"
