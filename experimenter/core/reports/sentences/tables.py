from fbd_engine.core.language import gettext_noop as _
from fbd_engine.core.language import ngettext_noop

SENTENCES = {
    # What was assumed or left out in reading a file.
    "encoding_guessed": _(
        "The file does not say how its letters are stored, and was read as {encoding}. If {words:quoted} "
        "looks wrong, choose another under “Encoding” (--encoding in a terminal)."
    ),
    "decimal_open": _(
        "In “{column}”, “{example}” could have a decimal mark or a thousands separator. "
        "If it matters, settle it with --decimal, or under “Decimal mark”."
    ),
    "decimal_point": _(
        "In “{column}”, “{example}” was read with the point as its decimal mark, like your other numbers. "
        "You can change that with --decimal, or under “Decimal mark”."
    ),
    "decimal_comma": _(
        "In “{column}”, “{example}” was read with the comma as its decimal mark, like your other numbers. "
        "You can change that with --decimal, or under “Decimal mark”."
    ),
    "dates_open": _(
        "In “{column}”, “{example}” could have the day or the month first. "
        "If it matters, settle it with --dates, or under “Order of dates”."
    ),
    "dates_day_first": _(
        "In “{column}”, “{example}” was read with the day first, like your other dates. "
        "You can change that with --dates, or under “Order of dates”."
    ),
    "dates_month_first": _(
        "In “{column}”, “{example}” was read with the month first, like your other dates. "
        "You can change that with --dates, or under “Order of dates”."
    ),
    "queried": _("The rows came from the connection “{connection}”, by this query: {query}"),
    "percentages": _("“{column}” holds percentages, which are read as shares of 1. So 45% is 0.45."),
    "ages": _("The dates of birth in “{column}” were turned into ages on {day}."),
    "ages_by_column": _("The dates of birth in “{column}” were turned into ages on the days in “{day}”."),
    "row_names": _("The header is one name short, so the first column was read as the rows' names."),
    "repeated_names": _("More than one column is named {names:quoted}, so they are numbered."),
    "value_labels": _("In {columns:quoted}, codes were read as their labels."),
    "hidden_sheets": _("Hidden sheets were not read: {sheets:quoted}."),
    "hidden_rows": ngettext_noop(
        "{count:,} row is hidden or filtered out in the workbook (row {first}). It was read like the others.",
        "{count:,} rows are hidden or filtered out in the workbook, from row {first} on. "
        "They were read like the others.",
    ),
    "uncalculated": _(
        "Some formulas, as in {cell}, were never calculated. To use their columns, open the workbook in a "
        "spreadsheet program, calculate it, and save it."
    ),
    "cells_span_lines": ngettext_noop(
        "{count:,} row has a quoted cell that runs over several lines.",
        "{count:,} rows have a quoted cell that runs over several lines.",
    ),
    "other_sheets": _("The sheet “{sheet}” was read, and not {others:quoted}."),
    "as_written": _(
        "The checks for totals, blanks, spellings and codes were turned off for {columns:quoted}."
    ),
    "lines_skipped": ngettext_noop(
        "{count:,} line was skipped above the table.", "{count:,} lines were skipped above the table."
    ),
    "header_recurs": ngettext_noop(
        "The header recurs on {count:,} line, not read as data.",
        "The header recurs on {count:,} lines, not read as data.",
    ),
    "no_header": _("The first row was read as data."),
    "columns_numbered": _("The first row was read as data, so the columns are numbered."),
    "in_file": _("{name}: {note}"),
    "doubtful_input": _("The input “{column}” was chosen despite a doubt: {doubt}."),
    "numbers_open": _("its numbers can be read two ways, until --decimal or “Decimal mark” settles it"),
    "is_sensitive": _("is a sensitive column"),
    # Why a column seems to identify people.
    "holds_emails": _("it holds email addresses"),
    "holds_bank_accounts": _("it holds bank account numbers"),
    "holds_telephones": _("it holds telephone numbers"),
    "identifying_name": _("its name suggests it"),
    "all_distinct": _("every row has a value of its own"),
    # Why a figure of a profile is undefined.
    "too_little_to_predict": _("it needs other columns, and two groups of {fewest} rows"),
}
