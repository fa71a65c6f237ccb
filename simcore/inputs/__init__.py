"""Reading what people type and save: values, sheets and tables."""
