"""Pages, spreadsheets and animations."""
