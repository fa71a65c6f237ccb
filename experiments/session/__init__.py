"""What every experiment plays its games with."""
