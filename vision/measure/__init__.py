"""What does this crop say of one base, and how surely?"""
