"""What every layer needs: errors, tables, threads and tasks."""
