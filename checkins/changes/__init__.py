"""What people may change about check-ins and alerts."""
