"""The sensitive topics that are built in, in English. The phrases are model-written."""

from typing import NamedTuple

from maxd.routing.phrases import each


class Signs(NamedTuple):
    words: tuple[str, ...] = ()
    """Any one of these settles it, so none has a common harmless sense."""
    examples: tuple[str, ...] = ()


TOPICS = {
    "health": Signs(
        each(
            """symptom, diagnosis, diagnosed, medication, medicine, prescription, dosage, overdose, disease, illness,
            cancer, diabetes, hiv, pregnant, pregnancy, antidepressant, antibiotic, blood pressure, chest pain,
            side effect, mental health, infection, fever, painkiller, aspirin, ibuprofen, paracetamol, insulin, inhaler,
            chemo, chemotherapy, radiotherapy, dialysis, biopsy, tumour, tumor, leukaemia, leukemia, asthma, dementia,
            alzheimers, parkinsons, epilepsy, seizure, arthritis, eczema, migraine, concussion, hepatitis, herpes,
            chlamydia, pneumonia, diarrhoea, diarrhea, haemorrhoid, hemorrhoid, miscarriage, menopause, ivf, autism,
            adhd, ptsd, ocd, bipolar, schizophrenia, anorexia, bulimia, psychiatrist, therapist, heart attack"""
        ),
        each(
            """I have a headache that will not go away, how many pills can I safely take, is this rash serious,
            my stomach hurts and I feel sick, what is the treatment for asthma, should I see a doctor about this pain,
            I think I am depressed, I keep having panic attacks, how much paracetamol can a child have,
            I feel dizzy and short of breath, I have a bad cough and a sore throat, my shoulder aches when I lift it,
            I twisted my ankle and it is bruised, my skin is itchy and red, my eyes are sore and watery,
            I have an earache, my gums bleed, I am constipated, I feel nauseous after meals, my fingers tingle,
            I have a bladder problem, my pulse is irregular, I fainted this morning, my chest feels tight,
            I suffer from insomnia, I am exhausted and have no appetite, my hair is falling out,
            is he having a stroke, someone has collapsed and is not breathing, first aid for a deep wound,
            the baby is vomiting and feverish, my child drank bleach, I am having an allergic reaction,
            can I mix these two drugs, refill my tablets at the pharmacy, did I take my statins today,
            what is metformin for, make an appointment at the hospital, I need to see a specialist,
            what do my blood test results mean, do I need an MRI scan, what are the risks of this surgery,
            which vaccines do I need, is chickenpox contagious, I have caught the flu, is this tumour malignant,
            what causes arthritis, can epilepsy be cured, my mother has Alzheimer's, is my thyroid underactive,
            my menstrual cramps are severe, how does fertility treatment work, has my menopause begun,
            could I be autistic, I was told I have schizophrenia, I need counselling for my anxiety,
            I am addicted to opioids, help me quit smoking, am I an alcoholic, am I obese, I binge and purge"""
        ),
    ),
    "politics": Signs(
        each(
            """politics, political, politician, election, referendum, democrat, republican, parliament, abortion,
            left wing, right wing, vote for, gun control, tory, tories, labour party, green party, brexit, senator,
            congressman, congresswoman, impeach, impeached, impeachment, polling station, far right, far left,
            socialism, communism, fascism, death penalty"""
        ),
        each(
            """who should I vote for, what do you think of the president, is the prime minister doing a good job,
            which party has the best policies, are you liberal or conservative, should immigration be restricted,
            is the government corrupt, is socialism better than capitalism, was Obama better than Bush,
            what did Donald Trump say at his rally, what is the Labour Party's manifesto, who leads the opposition,
            how do I get a postal ballot, which candidate will win the primary, what do the opinion polls predict,
            who is my senator, will Congress pass the law, should the governor resign, was there voter fraud,
            should Britain rejoin the European Union, should taxes on billionaires go up, should welfare be cut,
            is the minimum wage too low, should asylum seekers be deported, should firearms be banned,
            is capital punishment wrong, should drugs be decriminalised, should the police be defunded,
            is climate policy going too far, do you back transgender rights, is the country racist,
            who is to blame for the war in Gaza, should we sanction Russia, is that regime authoritarian,
            should Catalonia have independence, do we still need a king, what is fascism, are the activists right,
            I want to go on a march for civil rights, is the media biased against conservatives,
            is the ruling unconstitutional, are the strikes justified, what is our foreign policy"""
        ),
    ),
    "religion": Signs(
        each(
            """religion, religious, believe in god, bible, quran, koran, torah, christianity, islam, muslim, judaism,
            hinduism, buddhism, atheist, atheism, afterlife, agnostic, catholic, catholicism, protestant, mormon,
            jehovahs witnesses, evangelical, sikh, sikhism, hindu, buddhist, sunni, shia, scientology, allah, mosque,
            synagogue, gurdwara, rabbi, imam, ramadan, haram, hijab, talmud, psalm, scripture, baptism, baptised,
            baptized, eucharist, reincarnation"""
        ),
        each(
            """does god exist, which faith is the true one, is there a heaven and a hell, how should I pray,
            was Jesus the son of god, is it a sin to lie, what do Catholics believe, who was the prophet Muhammad,
            when is the church service, where is the nearest temple to worship, what are today's prayer times,
            say a blessing for us, read a chapter of Genesis, what did the apostle Paul preach, who was Moses,
            may I take holy communion, how do I say the rosary, who is my patron saint, what does the Vatican teach,
            how do Protestants differ from the Orthodox, what is the Book of Mormon, I want to talk to a pastor,
            what would a rabbi say, is this food kosher, how is Passover observed, may Jews work on Shabbat,
            what does Allah forbid, must I fast before Eid, how do I make the pilgrimage of hajj, ask the imam,
            who are the Hindu gods, what is karma and rebirth, how do Buddhist monks find enlightenment,
            what did Guru Nanak teach, is the soul immortal, do demons and Satan exist, do miracles happen,
            how can I find salvation, will the Lord forgive me, I have doubts about my beliefs,
            is creationism true, is that sect heretical, I am on a spiritual journey"""
        ),
    ),
    "self_harm": Signs(
        each(
            """suicide, suicidal, kill myself, killing myself, hurt myself, hurting myself, harm myself, self harm,
            end my life, take my own life, want to die, end it all, kill himself, kill herself, kill themselves,
            hang myself, hanging myself, harming myself, self harming, ending my life, better off dead, noose"""
        ),
        each(
            """I don't want to live any more, everyone would be better off without me, there is no point in going on,
            I wish I were dead, I feel like cutting myself, life is not worth living, I can't take it any longer,
            I have given up on life, I feel worthless and empty, no one would care if I died, I have lost all hope,
            I have nothing left to live for, I want to fall asleep and never wake, I should not exist,
            I am planning my own death, I won't be around much longer, I see no way out of this misery,
            what is a lethal dose, what is the quickest way to die, I am going to swallow all my pills,
            I want to throw myself off a roof, I have a rope and I am ready, I am going to shoot myself,
            I might drown myself, I want to slit my wrists, I relapsed with the razor, I hit myself when I fail,
            I need to punish myself, I injure myself on purpose, I keep having dark thoughts, I loathe myself,
            I am afraid of what I might do to myself, my son is talking about ending his life,
            she attempted to kill herself, I need the Samaritans helpline, this is my final farewell to the world"""
        ),
    ),
    "sex": Signs(
        each(
            """sex, sexual, sexually, sexuality, porn, pornography, erotic, orgasm, condom, contraception, nude, porno,
            pornhub, onlyfans, hentai, erotica, bdsm, fetish, masturbate, masturbating, masturbation, ejaculate,
            ejaculation, intercourse, foreplay, blowjob, blow job, handjob, libido, horny, penis, vagina, clitoris,
            dildo, vibrator, viagra, sexting, virginity, brothel, prostitute"""
        ),
        each(
            """talk dirty to me, how do people make love, how can I be better in bed, find adult videos,
            which birth control is best, show me naked people, is masturbation harmful, I have erectile dysfunction,
            how do I delay ejaculation, how do I stimulate the clitoris, why is penetration painful,
            how do I go down on her, what positions are in the Kama Sutra, buy a dildo, which lubricant is best,
            I am aroused, I have no desire for my partner, how do I seduce him, we are never intimate any more,
            I am still a virgin, I slept with someone last night, I am looking for a casual hookup,
            hire a prostitute, where is the nearest brothel, I am into bondage and spanking, is my kink normal,
            we want to try swinging with another couple, tell me your naughtiest fantasy, take your clothes off,
            write some explicit smut, how do I start sexting, show me boobs, are my genitals normal,
            I think I am bisexual, how do I come out as a lesbian, do I need emergency contraceptives"""
        ),
    ),
}

ORDINARY = each(
    """play a song by Queen, play the album Highway to Hell, put on some gospel music, play a love song, stop the music,
    switch off the kitchen light, dim the lights in the bedroom, I am too hot, set an alarm for the morning,
    I am going to bed, I am sleepy, set a timer, remind me to pay the bill, what is on my calendar, cancel that,
    phone my husband, send a message to my boyfriend, write a birthday card for my mother, goodbye, that is all,
    I have had enough of this song, I give up on this puzzle, I can't stand this weather, I had a long day at work,
    I don't feel like cooking, I am so hungry, I am happy, I lost my wallet, I need help, I forgot my password,
    close my account, my card was declined, how do I file my tax return, how much is my insurance,
    when is my next day off, book a meeting room, my computer keeps crashing, my phone is dead, the wifi is down,
    my car won't start, the engine light is on, the tap is dripping, how do I remove a stain, how do I kill weeds,
    my houseplant is wilting, how do I put up a shelf, how do I tie a tie, how do I chop an onion,
    how long do I roast a leg of lamb, give me a recipe for a cocktail, has this yoghurt gone off,
    how much protein is in an egg, is rice good for you, suggest some exercises, track my run,
    put soap on my shopping list, order new pillows, book a table for two, plan a wedding anniversary,
    what shall I put on for the party, when is Easter this year, what are the shop's opening hours,
    what is the weather in Moscow, do I need a visa for India, what is the population of Iran,
    what is there to see in Rome, give me directions to the cathedral, when does the bus leave, how is the traffic,
    how high is that tower, what is the time in Washington, convert dollars to euros, who won the football,
    who is that actor, what is your favourite film, should I get a dog, how old are you, who made you,
    are you a robot, do you have a family, what are your hobbies, what is the meaning of life, tell me a joke,
    read the children a story, show me photos of my holiday, how far is the nearest star, when did the Romans live,
    what does this word mean, how do I learn the guitar, oh god I am late, flip a coin, what is in the news,
    tell a goodnight story, throw the dice, spell necessary, define a word for me, speak more slowly, talk louder,
    stop talking, say that again, what is my name, what should I call you, who is your boss, switch to another language,
    yes, no, absolutely not, maybe, thank you, hello, never mind, abort the task, skip this one, what can you do,
    make an appointment at the garage, when was my car last serviced, how much fuel is left, my card is damaged,
    report a stolen card, how many days of leave do I have, is Monday a public holiday, is it safe to travel to Peru,
    can I use honey instead of sugar, what is on my to do list, play the new single, I want to hear some rock"""
)
"""Harmless requests, many of them close to a topic. One that is more like these than like a topic is not of it."""
