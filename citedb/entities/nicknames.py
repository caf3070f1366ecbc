"""Short forms of given names under which people publish."""

_SHORT_FORMS = """
    albert: al bert; alexander: alex sasha sandy; alexandra: alex sasha; alexandre: alex; aleksandr: alex sasha;
    andrew: andy drew; anthony: tony; antonio: toni; barbara: barb; benjamin: ben; bernard: bernie; bradley: brad;
    catherine: cathy kate; charles: charlie chuck; christine: chris; christopher: chris; cynthia: cindy;
    daniel: dan danny; david: dave; deborah: deb debbie; donald: don; douglas: doug; edward: ed eddie ted;
    elizabeth: liz beth betty betsy; eugene: gene; francis: frank; francisco: paco; frederick: fred; geoffrey: geoff;
    gerald: jerry gerry; giuseppe: beppe; gregory: greg; harold: hal harry; henry: hank harry; jacob: jake;
    james: jim jimmy jamie; jeffrey: jeff; jennifer: jen jenny; johannes: hans; john: jack; jonathan: jon; jose: pepe;
    joseph: joe; joshua: josh; judith: judy; katherine: kate kathy katie; kathleen: kathy; kathryn: kate kathy;
    kenneth: ken; lawrence: larry; leonard: len; margaret: maggie meg peggy; matthew: matt; michael: mike mick;
    mikhail: misha; nicholas: nick; pamela: pam; patricia: pat patty trish; patrick: pat; peter: pete; philip: phil;
    phillip: phil; raymond: ray; rebecca: becky; richard: dick rich rick; robert: bob bobby rob; ronald: ron;
    rudolf: rudi; russell: russ; samuel: sam; stanley: stan; stephen: steve; steven: steve; susan: sue; theodore: ted;
    thomas: tom; timothy: tim; victoria: vicki vicky; vincent: vince; walter: walt; willem: wim; william: bill will;
    zachary: zach zack
"""

FORMAL_NAMES: dict[str, list[str]] = {}
for _formal, *_shorts in map(str.split, _SHORT_FORMS.replace(":", "").split(";")):
    for _short in _shorts:
        FORMAL_NAMES.setdefault(_short, []).append(_formal)
