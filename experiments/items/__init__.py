"""What is each card, trait or other item worth?"""
