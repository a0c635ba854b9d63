"""A report to take away: as a PDF, a workbook or a CSV file."""
